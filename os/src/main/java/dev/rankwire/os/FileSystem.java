package dev.rankwire.os;

import java.lang.foreign.Arena;

/** Calls that take a path. */
public final class FileSystem {
  public static final int F_OK = 0;
  public static final int X_OK = 1;

  private static final NativeFunction OPEN = NativeFunction.inLibc("open");
  private static final NativeFunction ACCESS = NativeFunction.inLibc("access");
  private static final NativeFunction UNLINK = NativeFunction.inLibc("unlink");
  private static final NativeFunction MKDIR = NativeFunction.inLibc("mkdir");
  private static final NativeFunction RMDIR = NativeFunction.inLibc("rmdir");
  private static final NativeFunction MKFIFO = NativeFunction.inLibc("mkfifo");
  private static final NativeFunction RENAME = NativeFunction.inLibc("rename");

  private FileSystem() {}

  /** Returns a descriptor. The flags are in {@link Descriptors}. */
  public static int open(byte[] path, int flags, int mode) {
    return onPath(OPEN, path, flags, mode);
  }

  public static int access(byte[] path, int mode) {
    return onPath(ACCESS, path, mode, 0);
  }

  public static int unlink(byte[] path) {
    return onPath(UNLINK, path, 0, 0);
  }

  public static int mkdir(byte[] path, int mode) {
    return onPath(MKDIR, path, mode, 0);
  }

  public static int rmdir(byte[] path) {
    return onPath(RMDIR, path, 0, 0);
  }

  public static int mkfifo(byte[] path, int mode) {
    return onPath(MKFIFO, path, mode, 0);
  }

  public static int rename(byte[] from, byte[] to) {
    try (Arena arena = Arena.ofConfined()) {
      return RENAME.callInt(Pointers.toCString(arena, from), Pointers.toCString(arena, to));
    }
  }

  private static int onPath(NativeFunction function, byte[] path, int second, int third) {
    try (Arena arena = Arena.ofConfined()) {
      return function.callInt(Pointers.toCString(arena, path), second, third);
    }
  }
}

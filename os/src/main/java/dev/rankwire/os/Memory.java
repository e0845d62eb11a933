package dev.rankwire.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;

/** This process's memory outside Java's heap. */
public final class Memory {
  public static final int MADV_DONTNEED = 4;
  public static final int MADV_REMOVE = 9;
  public static final int MADV_HUGEPAGE = 14;

  private static final int PROT_READ = 1;
  private static final int PROT_WRITE = 2;
  private static final int MAP_PRIVATE = 2;
  private static final int MAP_ANONYMOUS = 0x20;
  private static final int MFD_CLOEXEC = 1;

  private static final NativeFunction MALLOC = NativeFunction.inLibc("malloc");
  private static final NativeFunction FREE = NativeFunction.inLibc("free");
  private static final NativeFunction MMAP = NativeFunction.inLibc("mmap");
  private static final NativeFunction MUNMAP = NativeFunction.inLibc("munmap");
  private static final NativeFunction MADVISE = NativeFunction.inLibc("madvise");
  private static final NativeFunction MEMFD_CREATE = NativeFunction.inLibc("memfd_create");

  private Memory() {}

  /** Returns an address, or 0 if there is no memory. */
  public static long malloc(long bytes) {
    return MALLOC.callLong(bytes);
  }

  public static void free(long address) {
    FREE.callOnce(address);
  }

  /** Returns the address of zeroed, writable pages that nothing else shares. */
  public static long mmapAnonymous(long bytes) {
    return MMAP.callLong(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }

  public static int munmap(long address, long bytes) {
    return MUNMAP.callInt(address, bytes);
  }

  public static int madvise(long address, long bytes, int advice) {
    return MADVISE.callInt(address, bytes, advice);
  }

  /** Returns the descriptor of an empty file in memory, which no child inherits. */
  public static int memfdCreate(String name) {
    try (Arena arena = Arena.ofConfined()) {
      return MEMFD_CREATE.callInt(Pointers.toCString(arena, name.getBytes(UTF_8)), MFD_CLOEXEC);
    }
  }
}

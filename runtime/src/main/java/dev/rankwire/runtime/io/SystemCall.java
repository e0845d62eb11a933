package dev.rankwire.runtime.io;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * What a function of the C library returned, and errno just after it. Java's channels will not do
 * for files: they hide errno, close when a thread is interrupted, and lock for a whole process.
 */
record SystemCall(long value, int errno) {
  static final int EPERM = 1;
  static final int ENOENT = 2;
  static final int EINTR = 4;
  static final int ENOMEM = 12;
  static final int EACCES = 13;
  static final int EBUSY = 16;
  static final int EEXIST = 17;
  static final int ENOTDIR = 20;
  static final int EISDIR = 21;
  static final int EINVAL = 22;
  static final int EMFILE = 24;
  static final int ETXTBSY = 26;
  static final int ENOSPC = 28;
  static final int EROFS = 30;
  static final int ENAMETOOLONG = 36;
  static final int ENOTEMPTY = 39;
  static final int ELOOP = 40;
  static final int ESTALE = 116;
  static final int EDQUOT = 122;

  /** On x86-64 and AArch64 a callee ignores spare registers, so one shape serves every function. */
  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG),
              Linker.Option.captureCallState("errno"));

  private static final MemorySegment STRERROR = find("strerror");

  static MemorySegment find(String function) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(function);
  }

  static SystemCall of(MemorySegment function, long first, long second, long third, long fourth) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      long value = (long) CALL.invokeExact(function, state, first, second, third, fourth);
      return new SystemCall(value, state.get(ValueLayout.JAVA_INT, 0));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** For a function that returns an int: repeats it until no signal interrupts it. */
  static SystemCall ofInt(MemorySegment function, long first, long second, long third) {
    SystemCall call;
    do {
      call = of(function, first, second, third, 0);
    } while ((int) call.value < 0 && call.errno == EINTR);
    return new SystemCall((int) call.value, call.errno);
  }

  /** The value, unless the call failed. */
  long orThrow(String verb, String path) {
    if (value < 0) {
      throw failure(errno, verb, path);
    }
    return value;
  }

  static MpiFailure failure(int errno, String verb, String path) {
    ErrorClass kind =
        switch (errno) {
          case ENOENT, ESTALE -> ErrorClass.NO_SUCH_FILE;
          case EPERM, EACCES -> ErrorClass.ACCESS;
          case EEXIST -> ErrorClass.FILE_EXISTS;
          case ENOSPC -> ErrorClass.NO_SPACE;
          case EDQUOT -> ErrorClass.QUOTA;
          case EROFS -> ErrorClass.READ_ONLY;
          case EBUSY, ETXTBSY -> ErrorClass.FILE_IN_USE;
          case ENOTDIR, EISDIR, ENAMETOOLONG, ELOOP -> ErrorClass.BAD_FILE;
          case ENOMEM -> ErrorClass.NO_MEM;
          default -> ErrorClass.IO;
        };
    String reason = NativeMemory.ALL.getString(of(STRERROR, errno, 0, 0, 0).value);
    String advice = errno == EMFILE ? ". " + OpenFileLimit.advice() : "";
    return new MpiFailure(kind, "cannot " + verb + " '" + path + "': " + reason + advice);
  }
}

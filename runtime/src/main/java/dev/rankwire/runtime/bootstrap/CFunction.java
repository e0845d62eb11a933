package dev.rankwire.runtime.bootstrap;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A function of the C library that takes up to four integers or pointers, for calls off the hot
 * paths. 64-bit Linux passes those in registers, so one method handle serves all such functions,
 * where each further shape would add 15 ms to a rank's start.
 */
public final class CFunction {
  private static final int EINTR = 4;

  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));

  /** Where {@code errno} goes when nobody reads it. One for the life of the process. */
  private static final MemorySegment UNREAD =
      Arena.global().allocate(Linker.Option.captureStateLayout());

  private final String name;
  private final MemorySegment address;

  public CFunction(String name) {
    this.name = name;
    address = Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  /** Its result as an {@code int}. A call that a signal interrupts is repeated. */
  public int call(long first, long second, long third, long fourth) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      int result;
      do {
        result = (int) invoke(errno, first, second, third, fourth);
      } while (result < 0 && errno.get(JAVA_INT, 0) == EINTR);
      return result;
    }
  }

  /** For a function of one argument that no signal interrupts. */
  public long callForAddress(long argument) {
    return invoke(UNREAD, argument, 0, 0, 0);
  }

  private long invoke(MemorySegment errno, long first, long second, long third, long fourth) {
    try {
      return (long) CALL.invokeExact(address, errno, first, second, third, fourth);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call " + name, e);
    }
  }
}

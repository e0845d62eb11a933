package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions that take only integers and pointers. On x86-64 and AArch64 each of those has a
 * register to itself and a callee ignores spare ones, so two handles serve every function, and
 * start-up pays for two stubs rather than thirty.
 */
@SuppressWarnings("restricted")
final class Downcall {
  private static final int MAX_ARGUMENTS = 6;

  private static final MethodHandle FAST =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private static final MethodHandle WITH_ERRNO =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));

  /** What a function returned, and errno just after it. */
  record Result(long value, int errno) {}

  private Downcall() {}

  /** For the data path: allocates nothing. */
  static int fast(MemorySegment function, long first, long second, long third, long fourth) {
    try {
      return (int) FAST.invokeExact(function, first, second, third, fourth);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static Result call(SymbolLookup library, String name, long... arguments) {
    long[] all = Arrays.copyOf(arguments, MAX_ARGUMENTS);
    MemorySegment function = library.findOrThrow(name);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      long value =
          (long)
              WITH_ERRNO.invokeExact(
                  function, errno, all[0], all[1], all[2], all[3], all[4], all[5]);
      return new Result(value, errno.get(JAVA_INT, 0));
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** The C string that a function returns. */
  static String text(SymbolLookup library, String name, long argument) {
    return NativeMemory.ALL.getString(call(library, name, argument).value());
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
  }
}

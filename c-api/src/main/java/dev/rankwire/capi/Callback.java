package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_SUCCESS;

import dev.rankwire.os.FunctionPointer;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;

/** One call of a program's C function, with memory for the arguments that it takes by address. */
final class Callback implements AutoCloseable {
  private final Arena arena = Arena.ofConfined();

  /** Calls a function of at most eight integers or pointers, and returns its {@code int}. */
  static int call(long function, long... arguments) {
    long[] all = new long[1 + arguments.length];
    all[0] = function;
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    return (int) FunctionPointer.call(Entry.callback(), all);
  }

  /** Throws if a callback returned an error code. */
  static void check(int code) {
    if (code != MPI_SUCCESS) {
      throw CErrorCodes.exception(code);
    }
  }

  long pointerToInt(int value) {
    return arena.allocateFrom(ValueLayout.JAVA_INT, value).address();
  }

  long pointerToLong(long value) {
    return arena.allocateFrom(ValueLayout.JAVA_LONG, value).address();
  }

  /** The address of zeroed memory. */
  long allocate(long bytes) {
    return arena.allocate(bytes, Long.BYTES).address();
  }

  @Override
  public void close() {
    arena.close();
  }
}

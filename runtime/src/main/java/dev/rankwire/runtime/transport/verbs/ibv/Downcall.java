package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Calls the verbs of the data path, such as {@code ibv_post_send} and {@code ibv_poll_cq}, by their
 * addresses. Each takes at most four integers or pointers and returns an {@code int}, so one method
 * handle serves them all.
 */
final class Downcall {
  @SuppressWarnings("restricted")
  private static final MethodHandle FAST =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private Downcall() {}

  /** Allocates nothing. */
  static int fast(MemorySegment function, long first, long second, long third, long fourth) {
    try {
      return (int) FAST.invokeExact(function, first, second, third, fourth);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new IllegalStateException(checked);
    }
  }
}

package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/** Calls between Java and a C program that holds the JVM in its process. */
@SuppressWarnings("restricted")
public final class FunctionPointer {
  private static final int MAX_ARGUMENTS = 9;

  /** This is apart, so that only a process that uses it links it. */
  private static final class Downcall {
    static final MethodHandle HANDLE =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(
                    JAVA_LONG,
                    Collections.nCopies(MAX_ARGUMENTS, JAVA_LONG).toArray(new MemoryLayout[0])));
  }

  private FunctionPointer() {}

  /** The address of a C function {@code int64_t f(int32_t, int64_t)} that calls {@code method}. */
  public static long to(MethodHandle method) {
    FunctionDescriptor signature = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG);
    return Linker.nativeLinker().upcallStub(method, signature, Arena.global()).address();
  }

  /** Calls a C function of at most nine integers or pointers. */
  public static long call(long function, long... arguments) {
    long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
    MemorySegment address = MemorySegment.ofAddress(function);
    try {
      return (long)
          Downcall.HANDLE.invokeExact(
              address, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable thrown) {
      throw new IllegalStateException("cannot call 0x" + Long.toHexString(function), thrown);
    }
  }
}

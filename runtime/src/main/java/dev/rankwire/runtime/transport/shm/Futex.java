package dev.rankwire.runtime.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Sleeps on, and wakes, a word that processes share. Where it cannot, a sleep just times out. */
final class Futex {
  private static final long WAIT = 0;
  private static final long WAKE = 1;
  private static final long UNKNOWN = -1;
  private static final long NANOS_PER_SECOND = Duration.ofSeconds(1).toNanos();

  private static final long SYSTEM_CALL =
      switch (System.getProperty("os.arch")) {
        case "amd64" -> 202;
        case "aarch64", "riscv64" -> 98;
        case "ppc64le" -> 221;
        case "s390x" -> 238;
        default -> UNKNOWN;
      };

  @SuppressWarnings("restricted")
  private static final MethodHandle SYSCALL =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.firstVariadicArg(1));

  private Futex() {}

  /**
   * Returns at once unless the word holds {@code expected}, and may return early. It writes 16
   * bytes at {@code timespec}.
   */
  static void await(long address, int expected, long nanos, long timespec) {
    if (SYSTEM_CALL == UNKNOWN) {
      LockSupport.parkNanos(nanos);
      return;
    }
    NativeMemory.putLong(timespec, nanos / NANOS_PER_SECOND);
    NativeMemory.putLong(timespec + Long.BYTES, nanos % NANOS_PER_SECOND);
    call(address, WAIT, expected, timespec);
  }

  static void wake(long address) {
    if (SYSTEM_CALL != UNKNOWN) {
      call(address, WAKE, 1, 0);
    }
  }

  private static void call(long address, long operation, long value, long timeout) {
    try {
      // Every error means "look again", which the caller does anyway.
      long unused = (long) SYSCALL.invokeExact(SYSTEM_CALL, address, operation, value, timeout);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call futex", e);
    }
  }
}

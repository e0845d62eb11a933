package dev.rankwire.runtime.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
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

  private static final ThreadLocal<MemorySegment> TIMESPEC =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(JAVA_LONG, 2));

  private Futex() {}

  /** Returns at once unless the word holds {@code expected}, and may return early. */
  static void await(long address, int expected, long nanos) {
    if (SYSTEM_CALL == UNKNOWN) {
      LockSupport.parkNanos(nanos);
      return;
    }
    MemorySegment timeout = TIMESPEC.get();
    timeout.setAtIndex(JAVA_LONG, 0, nanos / NANOS_PER_SECOND);
    timeout.setAtIndex(JAVA_LONG, 1, nanos % NANOS_PER_SECOND);
    call(address, WAIT, expected, timeout.address());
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

package dev.rankwire.os;

import java.util.concurrent.locks.LockSupport;

/**
 * Sleeps on, and wakes, a 32-bit word that processes share. Neither allocates, and neither reports
 * an error, since each error means that the caller should look at the word again. On an unknown
 * architecture a sleep just times out.
 */
public final class Futex {
  private static final int FUTEX_WAIT = 0;
  private static final int FUTEX_WAKE = 1;
  private static final long UNKNOWN = -1;

  /** The C library has no function for this system call. */
  private static final long NUMBER =
      switch (System.getProperty("os.arch")) {
        case "amd64" -> 202;
        case "aarch64", "riscv64" -> 98;
        case "ppc64le" -> 221;
        case "s390x" -> 238;
        default -> UNKNOWN;
      };

  private static final NativeFunction SYSCALL = NativeFunction.inLibc("syscall");

  private Futex() {}

  /**
   * Returns at once unless the word holds {@code expected}, and may return early.
   *
   * @param timespec the address of 16 bytes that this overwrites, aligned to 8
   */
  public static void await(long address, int expected, long nanos, long timespec) {
    if (NUMBER == UNKNOWN) {
      LockSupport.parkNanos(nanos);
      return;
    }
    Pointers.writeTimespec(timespec, nanos);
    SYSCALL.callIgnoringErrno(NUMBER, address, FUTEX_WAIT, expected, timespec, 0);
  }

  /** Wakes one sleeper, if there is any. */
  public static void wake(long address) {
    if (NUMBER != UNKNOWN) {
      SYSCALL.callIgnoringErrno(NUMBER, address, FUTEX_WAKE, 1, 0, 0);
    }
  }
}

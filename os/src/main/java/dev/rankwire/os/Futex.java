package dev.rankwire.os;

import java.lang.foreign.Arena;
import java.util.concurrent.locks.LockSupport;

/**
 * Sleeps on, and wakes, a 32-bit word that processes share. Neither allocates, and neither reports
 * an error, since each error means that the caller should look at the word again. On an unknown
 * architecture a sleep just times out.
 */
public final class Futex {
  private static final int FUTEX_WAIT = 0;
  private static final int FUTEX_WAKE = 1;
  private static final int FUTEX_PRIVATE_FLAG = 128;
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

  /** A word that holds this makes {@link #isReadable} take as long as the timer's slack. */
  private static final int RARE_VALUE = 0x5a3c_96e1;

  private static final class NoTime {
    static final long TIMESPEC = Arena.global().allocate(2 * Long.BYTES, Long.BYTES).address();
  }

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

  /**
   * Whether this process can read the memory at an address. A wait that times out at once makes the
   * kernel read there, and report a fault in place of raising a signal.
   */
  public static boolean isReadable(long address) {
    if (NUMBER == UNKNOWN) {
      return true;
    }
    long word = address & -Integer.BYTES;
    int result =
        SYSCALL.callInt(NUMBER, word, FUTEX_WAIT | FUTEX_PRIVATE_FLAG, RARE_VALUE, NoTime.TIMESPEC);
    return result == -Errno.EAGAIN || result == -Errno.ETIMEDOUT || result == 0;
  }

  /** Wakes one sleeper, if there is any. */
  public static void wake(long address) {
    if (NUMBER != UNKNOWN) {
      SYSCALL.callIgnoringErrno(NUMBER, address, FUTEX_WAKE, 1, 0, 0);
    }
  }
}

package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.NativeMemory;

/**
 * The two locks of one rank's segment of a window. Whoever maps the segment takes them itself, and
 * the owner takes them for everyone else, so origins exclude each other whatever their transports.
 *
 * <pre>
 * byte 0   the passive-target lock: writer waiting (bit 33) | exclusive (bit 32) | shared holders (32 bits)
 * byte 64  the accumulate lock:     0, or the process id of its holder
 * </pre>
 *
 * Taking either is an atomic instruction and giving it back a releasing store, so each holder sees
 * what the last one wrote.
 */
@SuppressWarnings("ThreadPriorityCheck") // A yield hands the core to the lock's holder.
final class ControlBlock {
  static final int BYTES = 128;

  private static final int ACCUMULATE_LOCK = 64;
  private static final long EXCLUSIVE = 1L << 32;

  /** Set by whoever waits for shared holders to leave, so that new ones hold back. */
  private static final long WRITER_WAITING = 1L << 33;

  private static final int SPINS = 200;
  private static final int TRIES_PER_LIFE_CHECK = 4096;
  private static final long PROCESS = ProcessHandle.current().pid();

  private final long address;

  /** Over zeroed memory that outlives its use. */
  ControlBlock(long address) {
    this.address = address;
  }

  /** For a segment that nobody else maps. */
  static ControlBlock unshared(Allocations allocations) {
    long address = allocations.allocate(BYTES).address();
    NativeMemory.ALL.asSlice(address, BYTES).fill((byte) 0);
    return new ControlBlock(address);
  }

  boolean tryLockExclusive() {
    long word = NativeMemory.getLongAcquire(address);
    if ((word & ~WRITER_WAITING) == 0) {
      return NativeMemory.compareAndSetLong(address, word, EXCLUSIVE);
    }
    if ((word & (EXCLUSIVE | WRITER_WAITING)) == 0) {
      NativeMemory.compareAndSetLong(address, word, word | WRITER_WAITING);
    }
    return false;
  }

  /** With {@code ignoreWaitingWriter}, also when an exclusive lock is waited for. */
  boolean tryLockShared(boolean ignoreWaitingWriter) {
    long obstacles = ignoreWaitingWriter ? EXCLUSIVE : EXCLUSIVE | WRITER_WAITING;
    while (true) {
      long word = NativeMemory.getLongAcquire(address);
      if ((word & obstacles) != 0) {
        return false;
      } else if (NativeMemory.compareAndSetLong(address, word, (word & ~WRITER_WAITING) + 1)) {
        return true;
      }
    }
  }

  /** For a holder of either kind. */
  void unlock() {
    long word = NativeMemory.getLongAcquire(address);
    if (word == EXCLUSIVE) {
      NativeMemory.putLongRelease(address, 0);
      return;
    }
    while (!NativeMemory.compareAndSetLong(address, word, word - 1)) {
      word = NativeMemory.getLongAcquire(address);
    }
  }

  /** The holder of this lock never blocks, so waiting for it needs no progress. */
  void lockAccumulate() {
    if (!NativeMemory.compareAndSetLong(address + ACCUMULATE_LOCK, 0, PROCESS)) {
      awaitAccumulateLock();
    }
  }

  void unlockAccumulate() {
    NativeMemory.putLongRelease(address + ACCUMULATE_LOCK, 0);
  }

  private void awaitAccumulateLock() {
    for (long tries = 1; ; tries++) {
      long holder = NativeMemory.getLongAcquire(address + ACCUMULATE_LOCK);
      boolean free =
          holder == 0 || (tries % TRIES_PER_LIFE_CHECK == 0 && ProcessHandle.of(holder).isEmpty());
      if (free && NativeMemory.compareAndSetLong(address + ACCUMULATE_LOCK, holder, PROCESS)) {
        return;
      } else if (tries < SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }
}

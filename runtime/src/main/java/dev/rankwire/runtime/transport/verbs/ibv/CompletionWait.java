package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.rankwire.runtime.memory.BlockAllocator;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Sleeps until one of several completion queues has work, or another thread calls. */
public final class CompletionWait implements AutoCloseable {
  // struct pollfd: the descriptor, the events wanted, the events found.
  private static final long POLLFD_BYTES = 8;
  private static final long WANTED = 4;
  private static final long FOUND = 6;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final MemorySegment ppoll = Libc.SYMBOLS.findOrThrow("ppoll");
  private final MemorySegment read = Libc.SYMBOLS.findOrThrow("read");
  private final MemorySegment write = Libc.SYMBOLS.findOrThrow("write");
  private final BlockAllocator memory = new BlockAllocator(0);
  private final MemorySegment timeout = memory.allocateUntilClosed(2 * Long.BYTES);
  private final MemorySegment one = memory.allocateUntilClosed(Long.BYTES);
  private final MemorySegment discarded = memory.allocateUntilClosed(Long.BYTES);
  private final MemorySegment descriptors;
  private final CompletionQueue[] queues;
  private final int bell = Libc.openEventCounter();

  public CompletionWait(List<CompletionQueue> watched) {
    queues = watched.toArray(new CompletionQueue[0]);
    descriptors = memory.allocateUntilClosed(POLLFD_BYTES * (queues.length + 1));
    one.set(JAVA_LONG, 0, 1);
    for (int i = 0; i <= queues.length; i++) {
      int descriptor = i < queues.length ? queues[i].descriptor() : bell;
      descriptors.set(JAVA_INT, POLLFD_BYTES * i, descriptor);
      descriptors.set(JAVA_SHORT, POLLFD_BYTES * i + WANTED, (short) Constants.POLLIN);
    }
  }

  public void await(long nanos) {
    for (CompletionQueue queue : queues) {
      queue.arm();
      if (queue.fetch()) {
        return;
      }
    }
    timeout.setAtIndex(JAVA_LONG, 0, nanos / NANOS_PER_SECOND);
    timeout.setAtIndex(JAVA_LONG, 1, nanos % NANOS_PER_SECOND);
    if (Downcall.fast(ppoll, descriptors.address(), queues.length + 1L, timeout.address(), 0)
        <= 0) {
      return;
    }
    for (int i = 0; i < queues.length; i++) {
      if (isReady(i)) {
        queues[i].consumeNotice();
      }
    }
    if (isReady(queues.length)) {
      Downcall.fast(read, bell, discarded.address(), Long.BYTES, 0);
    }
  }

  /** Ends the current or the next wait. Any thread may call it. */
  public void wake() {
    Downcall.fast(write, bell, one.address(), Long.BYTES, 0);
  }

  private boolean isReady(int index) {
    return descriptors.get(JAVA_SHORT, POLLFD_BYTES * index + FOUND) != 0;
  }

  @Override
  public void close() {
    Downcall.call(Libc.SYMBOLS, "close", bell);
    memory.close();
  }
}

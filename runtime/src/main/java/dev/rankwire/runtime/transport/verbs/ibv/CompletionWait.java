package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.EventFd;
import dev.rankwire.os.PollSet;
import dev.rankwire.runtime.memory.BlockAllocator;
import java.util.List;

/** Sleeps until one of several completion queues has work, or another thread calls. */
public final class CompletionWait implements AutoCloseable {
  private final BlockAllocator memory = new BlockAllocator(0);
  private final CompletionQueue[] queues;
  private final int wakeUp = (int) VerbsException.unlessFailed("eventfd", EventFd.create());

  /** Each queue's completion channel, and then {@link #wakeUp}. */
  private final PollSet descriptors;

  public CompletionWait(List<CompletionQueue> watched) {
    queues = watched.toArray(new CompletionQueue[0]);
    int[] numbers = new int[queues.length + 1];
    for (int i = 0; i < queues.length; i++) {
      numbers[i] = queues[i].descriptor();
    }
    numbers[queues.length] = wakeUp;
    descriptors =
        new PollSet((bytes, _) -> memory.allocateUntilClosed(bytes), PollSet.POLLIN, numbers);
  }

  public void await(long nanos) {
    for (CompletionQueue queue : queues) {
      queue.arm();
      if (queue.fetch()) {
        return;
      }
    }
    if (!descriptors.await(nanos)) {
      return;
    }
    for (int i = 0; i < queues.length; i++) {
      if (descriptors.isReady(i)) {
        queues[i].consumeEvent();
      }
    }
    if (descriptors.isReady(queues.length)) {
      EventFd.clear(wakeUp);
    }
  }

  /** Ends the current or the next wait. Any thread may call it. */
  public void wake() {
    EventFd.signal(wakeUp);
  }

  @Override
  public void close() {
    Descriptors.close(wakeUp);
    memory.close();
  }
}

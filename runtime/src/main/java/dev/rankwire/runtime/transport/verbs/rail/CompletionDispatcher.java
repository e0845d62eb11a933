package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.Device;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A rail's completion queue: who gets each completion, and how much work may be outstanding. An
 * overrun destroys the queue, and after an error every request completes, signalled or not. So each
 * request counts against it, receives in one part and sends in the other.
 */
public final class CompletionDispatcher implements AutoCloseable {
  /** Takes the completions whose request ids came from {@link #requestId} with its number. */
  interface Handler {
    void onCompletion(int index, CompletionQueue completion);
  }

  private static final int MAX_SENDS = 1792;

  private static final Handler UNREGISTERED = (_, _) -> {};

  public final CompletionQueue queue;

  private final int maxSends;
  private final int maxReceives;

  /** Numbers are never reused, so a late completion cannot reach a later queue pair. */
  private final List<Handler> handlers = new CopyOnWriteArrayList<>();

  private final AtomicInteger receives = new AtomicInteger();
  private int sends;

  CompletionDispatcher(Device device, int entries) {
    this.queue = new CompletionQueue(device, entries);
    // An eighth is spare for completions that a destroyed queue pair leaves behind.
    int usable = entries - entries / 8;
    this.maxSends = Math.min(usable / 2, MAX_SENDS);
    this.maxReceives = usable - maxSends;
  }

  static long requestId(int handler, int index) {
    return (long) handler << Integer.SIZE | Integer.toUnsignedLong(index);
  }

  /** Any thread may call it. */
  synchronized int register(Handler handler) {
    handlers.add(handler);
    return handlers.size() - 1;
  }

  void unregister(int handler) {
    handlers.set(handler, UNREGISTERED);
  }

  /** Any thread may call it. */
  boolean tryReserveReceives(int count) {
    if (receives.addAndGet(count) > maxReceives) {
      releaseReceives(count);
      return false;
    }
    return true;
  }

  int receivesLeft() {
    return maxReceives - receives.get();
  }

  void releaseReceives(int count) {
    receives.addAndGet(-count);
  }

  boolean hasRoomForSends(int count) {
    return sends + count <= maxSends;
  }

  boolean isHalfFull() {
    return sends >= maxSends / 2;
  }

  void addSends(int count) {
    sends += count;
  }

  /** How many batches empty the queue, however full it is. */
  public int batchesToEmpty() {
    return (maxSends + maxReceives) / CompletionQueue.BATCH + 2;
  }

  public void fetch() {
    if (!handlers.isEmpty()) {
      queue.fetch();
    }
  }

  /** Hands out what was fetched. If a handler throws, the next call goes on after it. */
  public boolean dispatch() {
    boolean any = false;
    while (queue.next()) {
      long id = queue.requestId();
      handlers.get((int) (id >>> Integer.SIZE)).onCompletion((int) id, queue);
      any = true;
    }
    return any;
  }

  @Override
  public void close() {
    queue.close();
  }
}

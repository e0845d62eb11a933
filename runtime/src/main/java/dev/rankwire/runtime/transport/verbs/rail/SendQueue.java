package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue pair's outstanding work, counted so that its send queue never overflows. Requests finish
 * in order, so one completion retires all before it, and most need none of their own.
 */
public final class SendQueue implements CompletionDispatcher.Handler, AutoCloseable {
  private static final int SIGNAL_INTERVAL = 16;

  public final Rail rail;
  public final QueuePair queuePair;

  /** A power of two. */
  private final int depth;

  private final int number;
  private final Doorbell doorbell;
  private final @Nullable PendingWork[] pending;
  private Consumer<String> onError = _ -> {};
  private int posted;
  private int retired;
  private int unsignalled;
  private boolean broken;

  SendQueue(Rail rail, QueuePair queuePair, int depth) {
    this.rail = rail;
    this.queuePair = queuePair;
    this.depth = depth;
    this.doorbell = rail.doorbell;
    this.pending = new PendingWork[depth];
    this.number = rail.completions.register(this);
  }

  public void reportErrorsTo(Consumer<String> listener) {
    onError = listener;
  }

  public boolean hasRoom(int requests) {
    return !broken
        && posted - retired + requests <= depth
        && rail.completions.hasRoomForSends(requests);
  }

  public boolean isEmpty() {
    return posted == retired;
  }

  /** Whether the last request will be retired only by a later one's completion. */
  public boolean endsUnsignalled() {
    return unsignalled > 0;
  }

  /** Whether the device has been given every request. */
  public boolean isFlushed() {
    return !doorbell.holds(this);
  }

  /** Says that the next request is short and not urgent, and returns whether it may wait. */
  public boolean expectMore() {
    return doorbell.expectMore(this);
  }

  /** The request to fill in, for which there must be room. */
  public SendRequest request() {
    return doorbell.requestFor(this);
  }

  /** Posts that request, at once unless {@link #expectMore} has just said otherwise. */
  public void post(@Nullable PendingWork held, boolean mustSignal, boolean inline) {
    count(held, mustSignal, inline);
    doorbell.post(this);
  }

  /** Holds that request back until the next is posted, or the caller rings the doorbell. */
  public void chain(@Nullable PendingWork held, boolean mustSignal) {
    count(held, mustSignal, false);
    doorbell.chain(this);
  }

  /**
   * An unsignalled request stays outstanding if its queue falls idle. So once half of a buffer
   * pool, or of the completion queue's entries for sends, is taken, every request is signalled.
   */
  private void count(@Nullable PendingWork held, boolean mustSignal, boolean inline) {
    boolean signalled =
        mustSignal
            || unsignalled + 1 >= Math.min(SIGNAL_INTERVAL, depth / 2)
            || (held instanceof BufferPool.Buffer buffer && buffer.isScarce())
            || rail.completions.isHalfFull();
    unsignalled = signalled ? 0 : unsignalled + 1;
    pending[posted & (depth - 1)] = held;
    request().identify(CompletionDispatcher.requestId(number, ++posted), signalled, inline);
    rail.completions.addSends(1);
    rail.registry.add(Counter.VERBS_WORK_REQUESTS, 1);
    rail.registry.add(Counter.VERBS_SIGNALLED_REQUESTS, signalled ? 1 : 0);
    rail.registry.add(Counter.VERBS_INLINE_REQUESTS, inline ? 1 : 0);
  }

  @Override
  public void onCompletion(int index, CompletionQueue completion) {
    if (completion.status() != CompletionQueue.SUCCESS) {
      fail(completion.describeStatus());
    } else if (!broken) {
      retireUpTo(index, true);
    }
  }

  public void halt() {
    broken = true;
    doorbell.forget(this);
    queuePair.enterErrorState();
  }

  /** Once the queue pair is destroyed, the device uses none of what its requests held. */
  @Override
  public void close() {
    broken = true;
    doorbell.forget(this);
    queuePair.close();
    rail.completions.unregister(number);
    retireUpTo(posted, false);
  }

  private void retireUpTo(int end, boolean succeeded) {
    while (retired != end) {
      int slot = retired++ & (depth - 1);
      PendingWork held = pending[slot];
      pending[slot] = null;
      rail.completions.addSends(-1);
      if (held != null) {
        held.onRetired(succeeded);
      }
    }
  }

  void fail(String cause) {
    if (!broken) {
      broken = true;
      onError.accept(rail.port.name() + ": " + cause);
    }
  }
}

package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue pair's outstanding work, counted so that its send queue never overflows. Requests finish
 * in order, so one completion retires all before it, and most need none of their own.
 */
public final class SendQueue implements CompletionDispatcher.Handler, AutoCloseable {
  /** A power of two. */
  static final int MAX_DEPTH = 128;

  private static final int SIGNAL_INTERVAL = 16;

  public final Rail rail;
  public final QueuePair queuePair;

  private final int depth;
  private final int number;
  private final @Nullable PendingWork[] pending = new PendingWork[MAX_DEPTH];
  private Consumer<String> onError = _ -> {};
  private int posted;
  private int retired;
  private int unsignalled;
  private boolean broken;

  public SendQueue(Rail rail, QueuePair queuePair) {
    this.rail = rail;
    this.queuePair = queuePair;
    this.depth = rail.sendDepth();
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

  /**
   * Posts the rail's request, for which there must be room. An unsignalled request stays
   * outstanding if its queue falls idle. So once half of the completion queue's entries for sends
   * are taken, every request is signalled.
   */
  public void post(@Nullable PendingWork held, boolean mustSignal, boolean inline) {
    boolean signalled =
        mustSignal
            || unsignalled + 1 >= Math.min(SIGNAL_INTERVAL, depth / 2)
            || rail.completions.isHalfFull();
    unsignalled = signalled ? 0 : unsignalled + 1;
    pending[posted & (MAX_DEPTH - 1)] = held;
    long id = CompletionDispatcher.requestId(number, ++posted);
    rail.completions.addSends(1);
    rail.registry.add(Counter.VERBS_WORK_REQUESTS, 1);
    rail.registry.add(Counter.VERBS_DOORBELLS, 1);
    rail.registry.add(Counter.VERBS_SIGNALLED_REQUESTS, signalled ? 1 : 0);
    try {
      rail.request.post(queuePair, id, signalled, inline);
    } catch (VerbsException e) {
      fail(e.toString());
    }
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
    queuePair.enterErrorState();
  }

  /** Once the queue pair is destroyed, the device uses none of what its requests held. */
  @Override
  public void close() {
    broken = true;
    queuePair.close();
    rail.completions.unregister(number);
    retireUpTo(posted, false);
  }

  private void retireUpTo(int end, boolean succeeded) {
    while (retired != end) {
      int slot = retired++ & (MAX_DEPTH - 1);
      PendingWork held = pending[slot];
      pending[slot] = null;
      rail.completions.addSends(-1);
      if (held != null) {
        held.onRetired(succeeded);
      }
    }
  }

  private void fail(String cause) {
    if (!broken) {
      broken = true;
      onError.accept(rail.port.name() + ": " + cause);
    }
  }
}

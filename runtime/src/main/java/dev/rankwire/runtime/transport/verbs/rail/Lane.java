package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SharedReceiveQueue;
import org.jspecify.annotations.Nullable;

/** A reliable connection to a peer along one path. A link's first lane carries its frames. */
public final class Lane implements AutoCloseable {
  /** For frames that need no credit. When these run out too, the sender's device retries. */
  private static final int SPARE_RECEIVES = 4;

  /** The index among its link's lanes, which is the same at both ends. */
  public final int index;

  public final RailPath path;
  public final Rail rail;
  public final SendQueue queue;

  /** Pieces of bulk transfers under way. */
  public int pieces;

  private final @Nullable ReceivePool ownReceives;

  public Lane(int index, RailPath path) {
    this.index = index;
    this.path = path;
    this.rail = path.rail();
    boolean carriesFrames = index == 0;
    SharedReceiveQueue shared = null;
    if (carriesFrames) {
      rail.sendBuffers();
      shared = rail.sharedQueue();
    }
    int receives = carriesFrames ? rail.budget.window() + SPARE_RECEIVES : 1;
    QueuePair.InitAttributes attributes =
        rail.initAttributes(rail.sendDepth(), receives, carriesFrames);
    queue =
        new SendQueue(
            rail, QueuePair.reliable(rail.device, rail.completions.queue, shared, attributes));
    try {
      ownReceives = carriesFrames && shared == null ? newReceivePool(receives) : null;
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  private ReceivePool newReceivePool(int buffers) {
    return new ReceivePool(
        rail,
        queue.queuePair.newReceiveRequest(),
        new ReceivePool.Layout(buffers, FrameLayout.BUFFER_BYTES, false),
        rail.receiveHandler::onFrame);
  }

  @Override
  public void close() {
    queue.close();
    if (ownReceives != null) {
      ownReceives.close();
    }
  }
}

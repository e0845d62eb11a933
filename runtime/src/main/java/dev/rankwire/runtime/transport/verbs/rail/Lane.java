package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SharedReceiveQueue;
import org.jspecify.annotations.Nullable;

/** A reliable connection to a peer along one path. A link's first lane carries its frames. */
public final class Lane implements AutoCloseable {
  /** The index among its link's lanes, which is the same at both ends. */
  public final int index;

  public final RailPath path;
  public final Rail rail;
  public final LaneShape shape;
  public final SendQueue queue;

  /** Long pieces of bulk transfers under way. */
  public int pieces;

  /** Whether it has written to memory with relaxed ordering since its last send of data. */
  public boolean wroteRelaxed;

  private final boolean sharesReceives;
  private final @Nullable ReceivePool ownReceives;

  Lane(int index, RailPath path, LaneShape shape) {
    this.index = index;
    this.path = path;
    this.rail = path.rail();
    this.shape = shape;
    if (shape.window() > 0) {
      rail.sendBuffers();
    }
    sharesReceives = shape.window() > 0 && shape.ownReceives() == 0;
    SharedReceiveQueue shared = sharesReceives ? rail.sharedQueue() : null;
    QueuePair.InitAttributes attributes =
        rail.initAttributes(shape.depth(), Math.max(1, shape.ownReceives()), shape.inlineBytes());
    queue =
        new SendQueue(
            rail,
            QueuePair.reliable(rail.device, rail.completions.queue, shared, attributes),
            shape.depth());
    try {
      ownReceives =
          shape.ownReceives() == 0
              ? null
              : new ReceivePool(
                  rail,
                  queue.queuePair::newReceiveRequest,
                  shape.receiveLayout(),
                  rail.receiveHandler::onFrame);
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
    if (sharesReceives) {
      rail.promiseReceives(shape.window());
    }
  }

  /**
   * Once it is halted: whether the device may yet complete a shared receive for it. Closing it now
   * would lose that buffer, since a device drops a destroyed queue pair's completions.
   */
  public boolean mayHoldSharedReceive() {
    return sharesReceives && !queue.queuePair.hasTakenLastReceive();
  }

  @Override
  public void close() {
    queue.close();
    if (ownReceives != null) {
      ownReceives.close();
    }
    if (sharesReceives) {
      rail.promiseReceives(-shape.window());
    }
  }
}

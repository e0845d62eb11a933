package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.ibv.SharedReceiveQueue;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;

/**
 * A rail's shared receive queue and its buffers. These grow with the credit that peers are given,
 * so that a rank with few peers pins little. Its rail's lock guards it.
 */
final class SharedReceives implements AutoCloseable {
  final SharedReceiveQueue queue;

  private final Rail rail;
  private final int maxBuffers;
  private final ReceivePool.Layout layout;
  private final CloseStack pools = new CloseStack();
  private int buffers;

  /** The buffers that are left if every peer uses all its credit. */
  private int unpromised;

  SharedReceives(Rail rail) {
    this.rail = rail;
    maxBuffers = Math.min(rail.budget.maxReceiveBuffers(), rail.limits.sharedReceives());
    layout =
        ReceivePool.Layout.batched(rail.budget.receiveBuffers(), FrameLayout.BUFFER_BYTES, true);
    queue = new SharedReceiveQueue(rail.device, maxBuffers);
    try {
      addPool();
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  /** A further peer may have so many frames under way, or with a negative number has gone. */
  void promise(int frames) {
    unpromised -= frames;
    if (frames > 0 && unpromised < 0 && buffers + layout.buffers() <= maxBuffers) {
      try {
        addPool();
      } catch (VerbsException | TransportException noRoom) {
        // A sender that finds the queue empty tries again.
      }
    }
  }

  @Override
  public void close() {
    queue.close();
    pools.close();
  }

  private void addPool() {
    pools.add(
        new ReceivePool(rail, queue::newReceiveRequest, layout, rail.receiveHandler::onFrame));
    buffers += layout.buffers();
    unpromised += layout.buffers() - layout.batch();
  }
}

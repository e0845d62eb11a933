package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.bootstrap.KernelRandom;
import dev.rankwire.runtime.transport.verbs.ibv.AddressVector;
import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import java.nio.ByteBuffer;

/** The one queue pair on which a rail exchanges datagrams with any number of peers. */
public final class DatagramEndpoint implements AutoCloseable {
  /** A device leaves room for the global routing header (GRH) before every datagram. */
  public static final int GLOBAL_HEADER_BYTES = 40;

  private static final int BUFFER_BYTES = Rail.MAX_MTU + 64;

  /**
   * A random number that peers learn over their authenticated socket. Datagrams that lack it are
   * dropped.
   */
  public final long token;

  public final int queueKey;
  public final Rail rail;
  public final SendQueue queue;
  public final SendComposer composer;

  private final ReceivePool receives;
  private final CloseStack addresses = new CloseStack();

  public DatagramEndpoint(Rail rail) {
    this.rail = rail;
    ByteBuffer random = ByteBuffer.wrap(KernelRandom.bytes(Long.BYTES + Integer.BYTES));
    token = random.getLong();
    // Keys with the top bit set are reserved for privileged users.
    queueKey = random.getInt() >>> 1;
    int buffers = receiveBuffers(rail);
    int depth = rail.sendDepth(LaneShape.FULL_DEPTH);
    QueuePair.InitAttributes attributes = rail.initAttributes(depth, buffers, true);
    queue =
        new SendQueue(
            rail,
            QueuePair.datagram(rail.device, rail.completions.queue, attributes, queueKey),
            depth);
    queue.reportErrorsTo(rail::fail);
    try {
      composer = new SendComposer(queue);
      receives =
          new ReceivePool(
              rail,
              queue.queuePair::newReceiveRequest,
              ReceivePool.Layout.batched(buffers, BUFFER_BYTES, false),
              (address, bytes) ->
                  rail.receiveHandler.onDatagram(
                      address + GLOBAL_HEADER_BYTES, bytes - GLOBAL_HEADER_BYTES));
    } catch (RuntimeException e) {
      queue.close();
      throw e;
    }
  }

  static int receiveBuffers(Rail rail) {
    return Math.min(2 * rail.budget.receiveBuffers(), rail.limits.queueDepth());
  }

  /**
   * An address that lasts as long as this endpoint, since a failed peer may still have sends
   * queued.
   */
  public synchronized DatagramAddress addressOf(
      AddressVector addressVector, int queuePair, int peerQueueKey) {
    return addresses.add(new DatagramAddress(rail.device, addressVector, queuePair, peerQueueKey));
  }

  @Override
  public synchronized void close() {
    queue.close();
    receives.close();
    addresses.close();
  }
}

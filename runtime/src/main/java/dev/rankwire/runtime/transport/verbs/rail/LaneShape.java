package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.ibv.ReceiveRequest;

/**
 * The sizes of a lane's queues.
 *
 * @param depth work requests in its send queue: a power of two
 * @param window the frames that the peer may have under way, or 0 if the lane carries none
 * @param ownReceives its receive buffers, or 0 if it needs none of its own
 */
public record LaneShape(int depth, int inlineBytes, int window, int ownReceives) {
  static final int FULL_DEPTH = 128;

  /** Four pieces of long messages, each of which may take two requests. */
  private static final int BULK_DEPTH = 8;

  private static final int SMALL_DEPTH = 32;
  private static final int SMALL_WINDOW = 8;

  /** With its own receive buffers, a small lane's window sets what each further peer costs. */
  private static final int SMALL_OWN_WINDOW = 2;

  /** For frames that need no credit. When these run out too, the sender's device retries. */
  private static final int SPARE_RECEIVES = 4;

  /** A work request takes so much in mlx5's send queue, besides its inline data. */
  private static final int REQUEST_BYTES = 196;

  /** Rounds a request up to 256 bytes. */
  private static final int SMALL_INLINE_BYTES = 60;

  private static final int PAGE_BYTES = 4096;

  /** For the first lane of a link. */
  static LaneShape forFrames(Rail rail, LinkSize size, boolean sharesReceives) {
    int window = rail.budget.window();
    if (size == LinkSize.FULL) {
      int own = Math.min(window, ReceiveRequest.MAX_CHAIN);
      return new LaneShape(
          rail.sendDepth(FULL_DEPTH),
          rail.inlineLimit(),
          sharesReceives ? window : own,
          sharesReceives ? 0 : 2 * own + SPARE_RECEIVES);
    }
    return new LaneShape(
        rail.sendDepth(SMALL_DEPTH),
        Math.min(rail.inlineLimit(), SMALL_INLINE_BYTES),
        sharesReceives ? Math.min(window, SMALL_WINDOW) : SMALL_OWN_WINDOW,
        sharesReceives ? 0 : SMALL_OWN_WINDOW + 1);
  }

  /** For a lane that carries only pieces of long messages. */
  static LaneShape forBulk(Rail rail) {
    return new LaneShape(rail.sendDepth(BULK_DEPTH), 0, 0, 0);
  }

  /** What is left of its own buffers beside the window and the spares may wait to be posted. */
  ReceivePool.Layout receiveLayout() {
    int batch = Math.max(1, ownReceives - window - SPARE_RECEIVES);
    return new ReceivePool.Layout(ownReceives, FrameLayout.BUFFER_BYTES, batch, false);
  }

  /** An estimate, since no verb tells what a queue pair pins. */
  long lockedBytes() {
    long sendQueue = Long.highestOneBit((long) depth * (REQUEST_BYTES + inlineBytes) - 1) << 1;
    long ownQueue = ownReceives == 0 ? 0 : PAGE_BYTES;
    return pages(sendQueue) + ownQueue + pages((long) ownReceives * FrameLayout.BUFFER_BYTES);
  }

  private static long pages(long bytes) {
    return Math.ceilDiv(bytes, PAGE_BYTES) * PAGE_BYTES;
  }
}

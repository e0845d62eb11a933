package dev.rankwire.runtime.transport.verbs.eager;

/**
 * Flow control over one kind of buffer, in both directions of a link. Counts are cumulative and 16
 * bits wide on the wire, so an announcement that is overtaken by a later one does no harm.
 */
final class Credits {
  private final int peerWindow;
  private final int ownWindow;
  private int spent;
  private int returned;
  private int freed;
  private int announced;

  Credits(int peerWindow, int ownWindow) {
    this.peerWindow = peerWindow;
    this.ownWindow = ownWindow;
  }

  boolean isAvailable() {
    return spent - returned < peerWindow;
  }

  void spend() {
    spent++;
  }

  void onAnnounced(int count) {
    returned += Math.max(0, (short) (count - returned));
  }

  /** One of this rank's buffers is free again. */
  void onBufferFreed() {
    freed++;
  }

  /** Whether credit should be returned in a frame of its own, and not wait for a data frame. */
  boolean isOverdue() {
    return freed - announced >= ownWindow / 2;
  }

  int announce() {
    announced = freed;
    return freed & 0xffff;
  }
}

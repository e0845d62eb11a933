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
  private int taken;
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
  void onTaken() {
    taken++;
  }

  /** Whether the peer should hear of it now, without waiting for a frame to carry the news. */
  boolean isOverdue() {
    return taken - announced >= ownWindow / 2;
  }

  int announce() {
    announced = taken;
    return taken & 0xffff;
  }
}

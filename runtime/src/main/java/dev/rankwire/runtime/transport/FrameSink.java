package dev.rankwire.runtime.transport;

/** Takes what a transport receives. It may send frames from inside either method. */
public interface FrameSink {
  /** A frame, whose payload lies at a native address until this returns. */
  void onFrame(int peer, long word0, long word1, long word2, long payload, int length);

  /**
   * Whether a receive is likely to be waiting for the next frame too, so that this poll should go
   * on.
   */
  default boolean wantsMore() {
    return false;
  }

  /**
   * The peer cannot be reached any more. This is called once, after the peer's last frame, and
   * after the device has stopped using the regions of its bulk transfers.
   */
  void onPeerFailed(int peer, String cause);
}

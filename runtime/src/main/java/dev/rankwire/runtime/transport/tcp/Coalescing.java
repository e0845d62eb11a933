package dev.rankwire.runtime.transport.tcp;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/**
 * Has the kernel pack a quick run of short frames into few packets, since a packet costs ten times
 * what a write does. Nagle's algorithm holds them back, not a buffer in this process. So if the
 * program stops to compute, they still leave with the peer's next acknowledgement.
 */
final class Coalescing {
  /** A halo exchange sends a few messages to each neighbour, and those should not wait at all. */
  private static final int UNHELD_FRAMES = 4;

  /** After so many the sender must poll. */
  private static final int MAX_HELD_FRAMES = 64;

  /** From one frame's start to the next's, which includes a write. */
  private static final long MAX_GAP_NANOS = 20_000;

  private long lastNanos;
  private int frames;
  private boolean holding;
  private int unacknowledged;

  /** Notes that a frame is about to be written, and returns whether no poll need follow it. */
  boolean extend(SocketChannel channel, long now) {
    frames = now - lastNanos > MAX_GAP_NANOS ? 1 : frames + 1;
    lastNanos = now;
    if (frames <= UNHELD_FRAMES || frames > UNHELD_FRAMES + MAX_HELD_FRAMES) {
      return false;
    }
    if (!holding) {
      hold(channel, true);
    }
    return true;
  }

  boolean isHolding() {
    return holding;
  }

  /** Flushes what is held, and returns whether there was any. */
  boolean release(SocketChannel channel) {
    if (!holding) {
      return false;
    }
    hold(channel, false);
    frames = frames > UNHELD_FRAMES + MAX_HELD_FRAMES ? UNHELD_FRAMES : 0;
    return true;
  }

  /** The peer has sent something, so the next frame may be an answer that it waits for. */
  void interrupt() {
    frames = 0;
  }

  /** Counts a frame of the peer's. */
  void onFrame() {
    unacknowledged = Math.min(unacknowledged + 1, UNHELD_FRAMES);
  }

  /**
   * For a rank that has waited a while. The peer's kernel may be holding frames until this one
   * acknowledges the last, which it would otherwise put off for 40 ms.
   */
  void acknowledge(SocketChannel channel) {
    if (unacknowledged == UNHELD_FRAMES) {
      unacknowledged = 0;
      try {
        channel.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
      } catch (IOException e) {
        // The socket has broken, which reading finds.
      }
    }
  }

  private void hold(SocketChannel channel, boolean held) {
    holding = held;
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, !held);
    } catch (IOException e) {
      holding = false; // The socket has broken, which reading finds.
    }
  }
}

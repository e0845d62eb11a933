package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.Link;

/** All of a rank's transports, as messaging sees them. */
public interface Network {
  /** The link to a peer, this rank included, by the best transport that reaches it. */
  Link link(int peer);

  /** For a peer of another process group: a number that is equal for peers that share a pod. */
  default int podOfRemote(int peer) {
    return -peer;
  }

  /** How an error names a peer. */
  default String nameOf(int peer) {
    return "rank " + peer;
  }

  /** Polls every transport, and returns whether anything happened. */
  boolean poll();

  /**
   * Takes the next frame from a rank of this pod, if it starts with these two words and its payload
   * fits. It looks {@code spins} more times while there is no frame at all.
   *
   * @return the payload's length, or -1 if the frame, if any, is left to a poll
   */
  default int take(long word0, long word1, Region payload, int spins) {
    return -1;
  }

  /** Passes the few nanoseconds between two polls of a wait. */
  default void spin() {
    Thread.onSpinWait();
  }

  /** Sleeps until a poll may have work, but for no longer than about {@code nanos}. */
  void await(long nanos);
}

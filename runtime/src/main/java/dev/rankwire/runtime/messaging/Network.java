package dev.rankwire.runtime.messaging;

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

  /** Passes the time between two polls: about so many looks for a frame, a nanosecond each. */
  default void spin(int looks) {
    Thread.onSpinWait();
  }

  /** Sleeps until a poll may have work, but for no longer than about {@code nanos}. */
  void await(long nanos);
}

package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import dev.rankwire.runtime.transport.verbs.rail.DatagramEndpoint;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import java.util.List;

/**
 * What a {@link ConnectionSetup} tells the thread that polls. The link owns what an event holds.
 */
public sealed interface LinkEvent {
  int peer();

  /** Frames may arrive on these lanes from now on. */
  record Connected(
      ConnectionSetup setup, List<Lane> lanes, int peerWindow, List<String> failedPaths)
      implements LinkEvent {
    @Override
    public int peer() {
      return setup.peer;
    }
  }

  /** Datagrams may arrive from now on. */
  record DatagramsConnected(
      ConnectionSetup setup,
      DatagramEndpoint endpoint,
      DatagramAddress address,
      long token,
      int mtu)
      implements LinkEvent {
    @Override
    public int peer() {
      return setup.peer;
    }
  }

  /** The peer can receive. */
  record Ready(int peer) implements LinkEvent {}

  /** The peer has said over the socket how many datagrams it has received. */
  record DatagramsAcknowledged(int peer, int datagrams) implements LinkEvent {}

  /** The last event: the peer has gone, or was never reached. */
  record Ended(int peer, String cause) implements LinkEvent {}
}

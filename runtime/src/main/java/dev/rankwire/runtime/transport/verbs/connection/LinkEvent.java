package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import dev.rankwire.runtime.transport.verbs.rail.DatagramEndpoint;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import java.util.List;

/** What a peer's session tells the thread that polls. What an event holds passes to its link. */
public sealed interface LinkEvent {
  int peer();

  /** Frames may arrive on these lanes from now on. {@code leftOut} names paths that failed. */
  record Connected(ConnectionSetup session, List<Lane> lanes, int peerWindow, List<String> leftOut)
      implements LinkEvent {
    @Override
    public int peer() {
      return session.peer;
    }
  }

  /** Datagrams may arrive from now on. */
  record Introduced(
      ConnectionSetup session,
      DatagramEndpoint port,
      DatagramAddress address,
      long password,
      int mtu)
      implements LinkEvent {
    @Override
    public int peer() {
      return session.peer;
    }
  }

  /** The peer can receive. */
  record Ready(int peer) implements LinkEvent {}

  /** The peer has said over the socket how many datagrams it has taken. */
  record Confirmed(int peer, int datagrams) implements LinkEvent {}

  /** The last event: the peer has gone, or was never reached. */
  record Ended(int peer, String cause) implements LinkEvent {}
}

package dev.rankwire.runtime.transport.verbs.fabric;

/**
 * A port and GID of this rank and of a peer that should reach each other. A port is given as its
 * index among the rank's.
 */
public record GidPair(int ownPort, Gid ownGid, int peerPort, Gid peerGid) {
  boolean sharesPortWith(GidPair other) {
    return ownPort == other.ownPort || peerPort == other.peerPort;
  }

  GidPair mirrored() {
    return new GidPair(
        /* ownPort= */ peerPort,
        /* ownGid= */ peerGid,
        /* peerPort= */ ownPort,
        /* peerGid= */ ownGid);
  }
}

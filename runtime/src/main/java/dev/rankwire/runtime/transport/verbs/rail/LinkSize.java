package dev.rankwire.runtime.transport.verbs.rail;

import java.util.List;

/** How much of a rank's locked memory and queue pairs one link takes, from least to most. */
public enum LinkSize {
  /** No connection of its own. */
  DATAGRAM,

  /** A shallow lane for frames, and one more on a rail that differs from peer to peer. */
  SMALL,

  /** A deep lane for frames, and one on every other rail. */
  FULL;

  /**
   * The paths that such a link has lanes on.
   *
   * @param pair a number that both ends agree on, and that differs from peer to peer
   */
  public List<RailPath> choose(List<RailPath> working, int pair) {
    return this == FULL || working.size() == 1
        ? working
        : List.of(working.getFirst(), working.get(1 + Math.floorMod(pair, working.size() - 1)));
  }

  public LinkSize orSmaller(LinkSize other) {
    return compareTo(other) <= 0 ? this : other;
  }
}

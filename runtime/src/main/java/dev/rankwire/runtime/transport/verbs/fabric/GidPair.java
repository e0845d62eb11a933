package dev.rankwire.runtime.transport.verbs.fabric;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A port and GID of this rank and of a peer that should reach each other. Ports are indexes. */
public record GidPair(int ownPort, Gid ownGid, int peerPort, Gid peerGid) {
  /** How sure it is that two GIDs reach each other, surest first. */
  private enum Reach {
    SAME_SUBNET,
    ROUTED,
    SAME_LINK,
    NONE
  }

  /**
   * Pairs each port at most once, in the order of the lower rank's ports. Both ranks get the same
   * answer, mirrored. Ports that share no subnet are paired only if none do, because a node's
   * management port often speaks RoCE too.
   */
  public static List<GidPair> choose(List<Port> own, List<Port> peers, boolean ownRankIsLower) {
    if (!ownRankIsLower) {
      return chooseAsLower(peers, own).stream().map(GidPair::mirrored).toList();
    }
    return chooseAsLower(own, peers);
  }

  private static List<GidPair> chooseAsLower(List<Port> lower, List<Port> higher) {
    List<GidPair> candidates = candidates(lower, higher);
    candidates.sort(
        Comparator.comparing(GidPair::reach)
            .thenComparing(p -> p.ownGid.kind() == Gid.Kind.ROCE_V1)
            .thenComparing(p -> !p.ownGid.isIpv4())
            // Like nodes name their rails alike, and a rail's ports are closest to each other.
            .thenComparing(p -> !lower.get(p.ownPort).name().equals(higher.get(p.peerPort).name()))
            .thenComparing(p -> -p.ownGid.bitsInCommon(p.peerGid)));
    List<GidPair> chosen = new ArrayList<>();
    Reach bestOnRoce = Reach.NONE;
    for (GidPair candidate : candidates) {
      boolean roce = candidate.ownGid.kind() != Gid.Kind.INFINIBAND;
      if (roce && bestOnRoce == Reach.NONE) {
        bestOnRoce = candidate.reach();
      }
      if ((!roce || candidate.reach() == bestOnRoce)
          && chosen.stream().noneMatch(candidate::sharesPortWith)) {
        chosen.add(candidate);
      }
    }
    chosen.sort(Comparator.comparingInt(GidPair::ownPort));
    return chosen;
  }

  private static List<GidPair> candidates(List<Port> lower, List<Port> higher) {
    List<GidPair> candidates = new ArrayList<>();
    for (int own = 0; own < lower.size(); own++) {
      for (int peer = 0; peer < higher.size(); peer++) {
        for (Gid ownGid : lower.get(own).gids()) {
          for (Gid peerGid : higher.get(peer).gids()) {
            GidPair pairing = new GidPair(own, ownGid, peer, peerGid);
            if (pairing.reach() != Reach.NONE) {
              candidates.add(pairing);
            }
          }
        }
      }
    }
    return candidates;
  }

  private Reach reach() {
    if (ownGid.kind() != peerGid.kind()) {
      return Reach.NONE;
    }
    if (ownGid.kind() == Gid.Kind.INFINIBAND) {
      return ownGid.high() == peerGid.high() ? Reach.SAME_SUBNET : Reach.NONE;
    }
    if (ownGid.isIpv4() != peerGid.isIpv4() || ownGid.isLinkLocal() != peerGid.isLinkLocal()) {
      return Reach.NONE;
    }
    if (ownGid.isLinkLocal()) {
      return Reach.SAME_LINK;
    }
    int prefix = Math.max(ownGid.prefixBits(), peerGid.prefixBits());
    if (prefix != Gid.NOT_LOCAL && ownGid.bitsInCommon(peerGid) >= prefix) {
      return Reach.SAME_SUBNET;
    }
    return ownGid.kind() == Gid.Kind.ROCE_V2 ? Reach.ROUTED : Reach.SAME_LINK;
  }

  private boolean sharesPortWith(GidPair other) {
    return ownPort == other.ownPort || peerPort == other.peerPort;
  }

  private GidPair mirrored() {
    return new GidPair(
        /* ownPort= */ peerPort,
        /* ownGid= */ peerGid,
        /* peerPort= */ ownPort,
        /* peerGid= */ ownGid);
  }
}

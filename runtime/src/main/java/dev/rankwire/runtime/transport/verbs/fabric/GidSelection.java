package dev.rankwire.runtime.transport.verbs.fabric;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses the ports, and the GID on each, through which two ranks talk. A GID is one of a port's
 * addresses. On RoCE it is an IP address.
 */
public final class GidSelection {
  /** How likely it is that two GIDs reach each other, the most likely first. */
  private enum Reachability {
    SAME_SUBNET,
    ROUTED,
    SAME_LINK,
    NONE
  }

  /** A common prefix beyond /24, or /64 in IPv6, says nothing of the routes. */
  private static final int IPV4_NETWORK_BITS = 96 + 24;

  private GidSelection() {}

  /**
   * Pairs each port at most once, in the order of the lower rank's ports. Both ranks get the same
   * answer, mirrored. RoCE ports in different subnets are paired only if no pair has a subnet in
   * common, because a node's management port often supports RoCE too.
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
        Comparator.comparing(GidSelection::reachability)
            .thenComparing(p -> p.ownGid().kind() == Gid.Kind.ROCE_V1)
            .thenComparing(p -> !p.ownGid().isIpv4())
            .thenComparing(p -> -routedPrefix(p))
            // On nodes of one model, the ports that share a switch have the same name.
            .thenComparing(
                p -> !lower.get(p.ownPort()).name().equals(higher.get(p.peerPort()).name()))
            .thenComparing(p -> -p.ownGid().bitsInCommon(p.peerGid())));
    List<GidPair> chosen = new ArrayList<>();
    Reachability bestOnRoce = Reachability.NONE;
    for (GidPair candidate : candidates) {
      boolean roce = candidate.ownGid().kind() != Gid.Kind.INFINIBAND;
      if (roce && bestOnRoce == Reachability.NONE) {
        bestOnRoce = reachability(candidate);
      }
      if ((!roce || reachability(candidate) == bestOnRoce)
          && chosen.stream().noneMatch(candidate::sharesPortWith)) {
        chosen.add(candidate);
      }
    }
    chosen.sort(Comparator.comparingInt(GidPair::ownPort));
    return chosen;
  }

  /**
   * Routed rails may not reach each other, and then each has a prefix of its own. That outranks the
   * devices' names, which for SR-IOV functions differ from pod to pod.
   */
  private static int routedPrefix(GidPair pair) {
    int most = pair.ownGid().isIpv4() ? IPV4_NETWORK_BITS : Long.SIZE;
    return reachability(pair) == Reachability.ROUTED
        ? Math.min(most, pair.ownGid().bitsInCommon(pair.peerGid()))
        : 0;
  }

  private static List<GidPair> candidates(List<Port> lower, List<Port> higher) {
    List<GidPair> candidates = new ArrayList<>();
    for (int own = 0; own < lower.size(); own++) {
      for (int peer = 0; peer < higher.size(); peer++) {
        for (Gid ownGid : lower.get(own).gids()) {
          for (Gid peerGid : higher.get(peer).gids()) {
            GidPair pair = new GidPair(own, ownGid, peer, peerGid);
            if (reachability(pair) != Reachability.NONE) {
              candidates.add(pair);
            }
          }
        }
      }
    }
    return candidates;
  }

  private static Reachability reachability(GidPair pair) {
    Gid ownGid = pair.ownGid();
    Gid peerGid = pair.peerGid();
    if (ownGid.kind() != peerGid.kind()) {
      return Reachability.NONE;
    }
    if (ownGid.kind() == Gid.Kind.INFINIBAND) {
      return ownGid.high() == peerGid.high() ? Reachability.SAME_SUBNET : Reachability.NONE;
    }
    if (ownGid.isIpv4() != peerGid.isIpv4() || ownGid.isLinkLocal() != peerGid.isLinkLocal()) {
      return Reachability.NONE;
    }
    if (ownGid.isLinkLocal()) {
      return Reachability.SAME_LINK;
    }
    int prefix = Math.max(ownGid.prefixBits(), peerGid.prefixBits());
    if (prefix != Gid.NOT_LOCAL && ownGid.bitsInCommon(peerGid) >= prefix) {
      return Reachability.SAME_SUBNET;
    }
    return ownGid.kind() == Gid.Kind.ROCE_V2 ? Reachability.ROUTED : Reachability.SAME_LINK;
  }
}

package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;

/** What a transport is built from. A peer is a rank of this process group, or of a remote one. */
public record TransportContext(
    Bootstrap bootstrap,
    Registry registry,
    JobSecret secret,
    FrameSink sink,
    RemoteGroups remoteGroups) {
  public TransportContext(
      Bootstrap bootstrap, Registry registry, JobSecret secret, FrameSink sink) {
    this(bootstrap, registry, secret, sink, new RemoteGroups(bootstrap.size()));
  }

  /** An order of peers that all processes agree on, though their numbers for them differ. */
  public boolean isBefore(int one, int other) {
    return groupOf(one) == groupOf(other)
        ? rankOf(one) < rankOf(other)
        : groupOf(one) < groupOf(other);
  }

  /** A number for a peer that all processes agree on. */
  public long nameOf(int peer) {
    return groupOf(peer) + rankOf(peer);
  }

  private long groupOf(int peer) {
    return remoteGroups.includes(peer) ? remoteGroups.addressOf(peer).group() : secret.group();
  }

  private int rankOf(int peer) {
    return remoteGroups.includes(peer) ? remoteGroups.addressOf(peer).rank() : peer;
  }
}

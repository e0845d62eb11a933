package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.EndpointAddress;
import dev.rankwire.runtime.transport.RemoteGroups;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.shm.ShmTransport;
import dev.rankwire.runtime.transport.tcp.TcpTransport;
import dev.rankwire.runtime.transport.verbs.VerbsTransport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a rank reaches the processes of other groups. They can use its own group's fabric, and it
 * opens the other transports when it creates its first communicator with any of them. Both ends of
 * a pair choose the same transport from their two endpoint addresses.
 */
public final class RemoteGroupTransports {
  private static final String SHM = "shm";
  private static final String TCP = "tcp";
  private static final String VERBS = "verbs";

  private final TransportContext context;
  private final Bootstrap bootstrap;
  private final RemoteGroups remoteGroups;
  private final @Nullable Transport fabric;
  private final Map<String, Transport> available = new HashMap<>();
  private final List<String> openFailures = new ArrayList<>();

  /** Those that reach a peer of another group, other than the group's own fabric. */
  private final List<Transport> inUse = new ArrayList<>();

  private final List<PollBackoff> pollers = new ArrayList<>();

  /** By name. A pod in which the own group has no rank gets a negative number. */
  private final Map<String, Integer> pods = new HashMap<>();

  private final Map<Integer, Integer> peersByRankInJob = new HashMap<>();
  private final EndpointAddress own;

  RemoteGroupTransports(TransportContext context, @Nullable Transport fabric) {
    this.context = context;
    this.bootstrap = context.bootstrap();
    this.remoteGroups = context.remoteGroups();
    this.fabric = fabric;
    if (fabric != null) {
      available.put(fabric.name(), fabric);
    }
    boolean tcp = FabricSelection.allowsTcp(context.registry());
    openIf(SHM, context.registry().lists(Setting.TRANSPORTS, SHM), ShmTransport::forRemoteGroups);
    openIf(TCP, tcp, TcpTransport::new);
    // A group that has no fabric yet tries verbs only where it must, or its parents may use it.
    boolean wanted = fabric == null && (!tcp || bootstrap.parentPort() != null);
    openIf(VERBS, wanted && FabricSelection.allowsVerbs(context.registry()), VerbsTransport::new);
    Map<String, String> addresses = new HashMap<>();
    available.forEach((name, transport) -> addresses.put(name, transport.address()));
    long group = context.secret().group();
    own =
        new EndpointAddress(
            group,
            bootstrap.rank(),
            bootstrap.firstRankInJob() + bootstrap.rank(),
            remoteGroups.ownKey(),
            Objects.requireNonNullElse(
                bootstrap.podName(), group + "/" + bootstrap.podOf(bootstrap.rank())),
            SettingsCheck.digestOfAll(context.registry()),
            fabric instanceof VerbsTransport,
            addresses);
  }

  public EndpointAddress ownAddress() {
    return own;
  }

  /**
   * The number of a process as a peer. It can be sent to once it has added this rank in turn.
   *
   * @throws MpiFailure if the two cannot work together
   */
  public int addPeer(EndpointAddress other) {
    if (other.group() == own.group()) {
      pods.put(other.pod(), bootstrap.podOf(other.rank()));
      return other.rank();
    }
    int known = remoteGroups.find(other.group(), other.rank());
    if (known != RemoteGroups.UNKNOWN) {
      return known;
    }
    if (other.settings() != own.settings()) {
      throw new MpiFailure(
          ErrorClass.NOT_SAME,
          "the two groups differ in one of " + SettingsCheck.names() + ". Give both the same.");
    }
    Transport transport = transportTo(other);
    int peer = remoteGroups.add(other);
    transport.addPeer(peer);
    if (!transport.equals(fabric) && !inUse.contains(transport)) {
      inUse.add(transport);
      pollers.add(new PollBackoff());
    }
    if (own.sharesJobWith(other)) {
      peersByRankInJob.put(other.rankInJob(), peer);
    }
    pods.putIfAbsent(other.pod(), -1 - pods.size());
    return peer;
  }

  /** The peer that has this number in the agents' reports, or {@link RemoteGroups#UNKNOWN}. */
  int remotePeerFor(int rankInJob) {
    return peersByRankInJob.getOrDefault(rankInJob, RemoteGroups.UNKNOWN);
  }

  /** How many peers are of this job, but of another group. */
  int remotePeersOfJob() {
    return peersByRankInJob.size();
  }

  int podOf(int peer) {
    return Objects.requireNonNull(pods.get(remoteGroups.addressOf(peer).pod()));
  }

  Transport transportTo(int peer) {
    return transportTo(remoteGroups.addressOf(peer));
  }

  /** The transports that the rank must wait on, beside its own group's. */
  List<Transport> inUse() {
    return inUse;
  }

  boolean poll() {
    boolean progressed = false;
    for (int i = 0; i < inUse.size(); i++) {
      Transport transport = inUse.get(i);
      progressed |=
          transport instanceof ShmTransport ? transport.poll() : pollers.get(i).poll(transport);
    }
    return progressed;
  }

  void wake() {
    for (int i = 0; i < pollers.size(); i++) {
      pollers.get(i).wake();
    }
  }

  void close() {
    available.values().stream().filter(each -> !each.equals(fabric)).forEach(Transport::close);
  }

  private void openIf(String name, boolean allowed, Function<TransportContext, Transport> opener) {
    try {
      if (allowed && !available.containsKey(name)) {
        available.put(name, opener.apply(context));
      }
    } catch (TransportException e) {
      openFailures.add(name + " does not work here: " + e.getMessage());
    }
  }

  private Transport transportTo(EndpointAddress other) {
    boolean tcp = bothHave(TCP, other);
    String name = TCP;
    if (bothHave(SHM, other) && other.pod().equals(own.pod())) {
      name = SHM;
    } else if (bothHave(VERBS, other) && (own.verbsVerified() || other.verbsVerified() || !tcp)) {
      name = VERBS;
    } else if (!tcp) {
      throw new TransportException(
          "no transport reaches %s, which offers %s while this rank offers %s. Give both groups the same RANKWIRE_TRANSPORTS and RDMA mode. %s"
              .formatted(
                  other,
                  other.addresses().keySet(),
                  available.keySet(),
                  String.join(" ", openFailures))
              .strip());
    }
    return Objects.requireNonNull(available.get(name));
  }

  private boolean bothHave(String transport, EndpointAddress other) {
    return available.containsKey(transport) && other.addresses().containsKey(transport);
  }
}

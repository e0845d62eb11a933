package dev.rankwire.benchmarks.scale;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Dialer;
import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.link.PodIdentity;
import dev.rankwire.agent.pmi.GroupFacts;
import dev.rankwire.agent.pmi.JobServices;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.agent.pmix.PmixHost;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Start;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.PmixMessage;
import dev.rankwire.pmi.protocol.PmixMessage.Collection;
import dev.rankwire.pmi.protocol.PmixMessage.Committed;
import dev.rankwire.pmi.protocol.PmixMessage.DirectModex;
import dev.rankwire.pmi.protocol.PmixMessage.Fence;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import dev.rankwire.pmi.protocol.PmixMessage.Request;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The same start as a {@link SimulatedPod}'s, by PMIx. All of the agent's part in that is real.
 * This stands for the server: each rank commits, all enter a fence that asks for their data, and
 * each then looks up and checks some ranks of the other simulated pods.
 */
final class SimulatedPmixPod {
  private static final int FENCE = -1;

  private final PodIdentity member;
  private final JobShape shape;
  private final Dialer dialer;
  private final Runnable onWired;
  private final KeyClient client;
  private final PodKeys keys;
  private final PmixHost host;
  private @Nullable Link server;
  private int unanswered;

  /** One of the pod's two links. */
  private final class Holder implements Link.Listener {
    private final KeyClient.Replica replica;
    private final Consumer<Link> onOpen;

    Holder(KeyClient.Replica replica, Consumer<Link> onOpen) {
      this.replica = replica;
      this.onOpen = onOpen;
    }

    @Override
    public void opened(Link link) {
      replica.connect(link);
      onOpen.accept(link);
    }

    @Override
    public void received(LinkMessage message) {
      if (message instanceof Start) {
        commitAndFence();
      } else {
        replica.accept(message);
      }
    }

    @Override
    public void closed(String reason) {
      if (unanswered > 0) {
        fail("it lost a link: " + reason);
      }
    }
  }

  SimulatedPmixPod(PodIdentity member, EventLoop loop, Runnable onWired) {
    this.member = member;
    this.onWired = onWired;
    shape = member.shape();
    dialer = new Dialer(member, loop);
    client = new KeyClient(loop);
    GroupFacts world =
        new GroupFacts(
            0, "job", shape.size(), shape::podOf, shape.ranksPerPod(), 0, Map.of(), null);
    keys = new PodKeys(world, new JobServices(client, (_, _) -> {}), client, _ -> {});
    host = new PmixHost(loop, member.pod(), shape.pods(), keys, this::fromHost, this::fail);
    unanswered = shape.ranksPerPod() * SimulatedPod.READS_PER_RANK;
  }

  /** On the loop. */
  void start(Endpoint address) {
    Holder leader = new Holder(client.leader(), link -> link.send(SimulatedPod.joinOf(member)));
    client.get(
        SimulatedPod.LEADER_KEY,
        found -> dialer.openLeaderLink(Endpoint.parse(found.orElseThrow()), leader, _ -> {}));
    dialer.keepServerLink(address, new Holder(client.server(), link -> server = link), _ -> {});
  }

  private void commitAndFence() {
    if (server != null) {
      server.send(new Started());
    }
    host.add(keys, List.of());
    StringBuilder all = new StringBuilder();
    int first = shape.firstRankOf(member.pod());
    for (int rank = first; rank < first + shape.ranksPerPod(); rank++) {
      host.accept(new Committed(new Proc(0, rank), SimulatedPod.addressOf(rank)));
      all.append(SimulatedPod.addressOf(rank));
    }
    List<Proc> world = List.of(new Proc(0, Proc.WILDCARD));
    host.accept(new Request(FENCE, new Fence("", world, Collection.OPTIONAL, all.toString())));
  }

  private void fromHost(PmixMessage message) {
    if (!(message instanceof Reply reply)) {
      return;
    }
    if (reply.id() == FENCE) {
      lookUpPeers();
    } else if (!reply.data().equals(SimulatedPod.addressOf(reply.id()))) {
      fail("it was told " + reply);
    } else if (--unanswered == 0) {
      onWired.run();
    }
  }

  /** Pod 0's ranks are shells that speak PMI, and the server answers for this pod's own itself. */
  private void lookUpPeers() {
    int reads = unanswered;
    int each = shape.ranksPerPod();
    int others = shape.size() - 2 * each;
    for (int read = 0; read < reads; read++) {
      int rank = each + (int) ((member.pod() + (long) read * others / reads) % others);
      rank += shape.podOf(rank) >= member.pod() ? each : 0;
      host.accept(new Request(rank, new DirectModex(new Proc(0, rank), 0)));
    }
  }

  private void fail(String cause) {
    throw new IllegalStateException("pod " + member.pod() + ": " + cause);
  }
}

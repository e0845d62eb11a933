package dev.rankwire.benchmarks.scale;

import static java.util.Objects.requireNonNull;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Dialer;
import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.link.PodIdentity;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Join;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.Start;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a pod says at a job's start, over an agent's real links. Each rank publishes an address,
 * meets the others, and then reads and checks the addresses of some ranks all over the job.
 */
final class SimulatedPod {
  static final String KEY_PREFIX = "address-";
  static final int ADDRESS_LENGTH = 128;

  static final String LEADER_KEY = "pod 0";
  static final int READS_PER_RANK = 16;
  private static final int WHERE_IS_POD_0 = -1;

  private final PodIdentity member;
  private final Dialer dialer;
  private final Runnable onWired;
  private final Holder server = new Holder(this::fromServer);
  private final Holder leader = new Holder(this::fromLeader);
  private int unanswered;

  /** One of the pod's two links. */
  private final class Holder implements Link.Listener {
    private final Consumer<LinkMessage> handler;
    private @Nullable Link link;

    Holder(Consumer<LinkMessage> handler) {
      this.handler = handler;
    }

    void send(LinkMessage message) {
      requireNonNull(link).send(message);
    }

    @Override
    public void opened(Link opened) {
      link = opened;
      send(new BarrierIn(0));
      if (this == leader) {
        send(joinOf(member));
      }
    }

    @Override
    public void received(LinkMessage message) {
      handler.accept(message);
    }

    @Override
    public void closed(String reason) {
      if (unanswered > 0) {
        throw new IllegalStateException("pod " + member.pod() + " lost a link: " + reason);
      }
    }
  }

  SimulatedPod(PodIdentity member, EventLoop loop, Runnable onWired) {
    this.member = member;
    this.onWired = onWired;
    dialer = new Dialer(member, loop);
    unanswered = member.shape().ranksPerPod() * READS_PER_RANK;
  }

  void start(Endpoint address) {
    dialer.keepServerLink(address, server, _ -> {});
  }

  private void fromServer(LinkMessage message) {
    switch (message) {
      case BarrierOut(int barrier) when barrier == 0 ->
          server.send(new Get(WHERE_IS_POD_0, LEADER_KEY, 0));
      case Value(int request, String endpoint) when request == WHERE_IS_POD_0 ->
          dialer.openLeaderLink(Endpoint.parse(requireNonNull(endpoint)), leader, _ -> {});
      case BarrierOut _ -> readAddresses();
      case Value(int rank, String address) when addressOf(rank).equals(address) -> {
        if (--unanswered == 0) {
          onWired.run();
        }
      }
      default -> throw new IllegalStateException("the server said " + message);
    }
  }

  private void fromLeader(LinkMessage message) {
    switch (message) {
      case Start _ -> publishAddresses();
      case BarrierOut _ -> {}
      default -> throw new IllegalStateException("pod 0 said " + message);
    }
  }

  private void publishAddresses() {
    server.send(new Started());
    int first = member.shape().firstRankOf(member.pod());
    for (int rank = first; rank < first + member.shape().ranksPerPod(); rank++) {
      sendToBoth(new Put(KEY_PREFIX + rank, addressOf(rank), 0));
    }
    sendToBoth(new BarrierIn(1));
  }

  private void readAddresses() {
    int size = member.shape().size();
    for (int read = 0; read < unanswered; read++) {
      int rank = (int) ((member.pod() + (long) read * size / unanswered) % size);
      server.send(new Get(rank, KEY_PREFIX + rank, 1));
    }
  }

  private void sendToBoth(LinkMessage message) {
    server.send(message);
    leader.send(message);
  }

  /** No one connects to the address, but pod 0 passes it to every pod, so its length matters. */
  static Join joinOf(PodIdentity member) {
    return new Join("127.1.%d.%d".formatted(member.pod() / 256, member.pod() % 256));
  }

  static String addressOf(int rank) {
    String digits = Integer.toString(rank);
    return "0".repeat(ADDRESS_LENGTH - digits.length()) + digits;
  }
}

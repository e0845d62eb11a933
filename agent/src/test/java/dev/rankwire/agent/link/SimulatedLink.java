package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Carrier.Ending;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A link between pod 0 and another pod: two real {@link ResumingLink}s, with queues in place of the
 * sockets, {@link Connection} and {@link Dialer}. Nothing moves but in {@link #step}.
 */
public final class SimulatedLink {
  private final RandomGenerator random;
  private final End leader;
  private final End member;
  private final List<Socket> open = new ArrayList<>();
  private boolean partitioned;

  private static final class End {
    final EventLoop loop;
    final ResumingLink link;
    final Duration maxSilence;
    boolean dead;

    End(EventLoop loop, Link.Listener listener, Duration maxSilence) {
      this.loop = loop;
      this.maxSilence = maxSilence;
      link = new ResumingLink(listener, loop);
    }
  }

  private final class Socket implements Carrier {
    final End owner;
    final Link.Listener listener;
    final Queue<LinkMessage> outgoing = new ArrayDeque<>();
    Socket peer = this;
    long heardNanos;
    long sentNanos;
    @Nullable Ending ending;

    Socket(End owner) {
      this.owner = owner;
      listener = owner.link.listenerFor(this);
      heardNanos = owner.loop.nanoTime();
    }

    @Override
    public void send(LinkMessage message) {
      if (ending == null) {
        sentNanos = owner.loop.nanoTime();
        outgoing.add(message);
      }
    }

    @Override
    public long lastHeardNanos() {
      return heardNanos;
    }

    @Override
    public Ending ending() {
      return Objects.requireNonNull(ending);
    }

    @Override
    public void disconnect(Ending how, String reason) {
      if (ending == null) {
        ending = how;
        owner.loop.post(() -> listener.closed(reason));
      }
    }

    void step() {
      long now = owner.loop.nanoTime();
      if (now - sentNanos >= Connection.PING_INTERVAL.toNanos()) {
        send(new Ping());
      }
      // Now and then a step's delay, so that links overtake each other.
      if (!partitioned && random.nextInt(8) > 0) {
        receive(now);
      }
      if (now - heardNanos >= owner.maxSilence.toNanos()) {
        disconnect(Ending.SILENT, "silence");
      }
    }

    private void receive(long now) {
      if (peer.ending != null && peer.ending != Ending.CLOSED) {
        disconnect(Ending.RESET, "reset");
      }
      while (ending == null && !peer.outgoing.isEmpty()) {
        LinkMessage message = peer.outgoing.remove();
        heardNanos = now;
        if (message instanceof Refused(String reason)) {
          disconnect(Ending.CLOSED, reason);
        } else if (!(message instanceof Ping)) {
          owner.loop.post(() -> listener.received(message));
        }
      }
      if (peer.ending != null) {
        disconnect(Ending.CLOSED, "closed");
      }
    }
  }

  public SimulatedLink(
      RandomGenerator random,
      EventLoop leaderLoop,
      Link.Listener atLeader,
      EventLoop memberLoop,
      Link.Listener atMember) {
    this.random = random;
    leader = new End(leaderLoop, atLeader, ResumingLink.MAX_SILENCE);
    member = new End(memberLoop, atMember, Dialer.LEADER_SILENCE);
  }

  /** Delivers what can be delivered, and dials if the member has no connection. */
  public void step() {
    open.forEach(Socket::step);
    boolean connected = open.stream().anyMatch(socket -> socket.owner.equals(member));
    open.removeIf(socket -> socket.ending != null);
    if (!connected && !partitioned && !leader.dead && !member.dead && !member.link.isClosed()) {
      Socket accepted = new Socket(leader);
      Socket dialled = new Socket(member);
      accepted.peer = dialled;
      dialled.peer = accepted;
      for (Socket socket : List.of(accepted, dialled)) {
        open.add(socket);
        socket.owner.loop.post(() -> socket.listener.opened(socket));
      }
    }
  }

  /** The network resets the connection, and what was on its way is lost. */
  public void reset() {
    open.forEach(socket -> socket.disconnect(Ending.RESET, "reset"));
  }

  /** Starts or ends a time in which no packet gets through. */
  public void partition(boolean on) {
    partitioned = on;
  }

  /** The process of that loop is gone, and the kernel closes its sockets, or resets them. */
  public void processEnded(EventLoop loop, boolean withBytesUnread) {
    for (End end : List.of(leader, member)) {
      end.dead |= end.loop.equals(loop);
    }
    open.stream()
        .filter(socket -> socket.owner.loop.equals(loop))
        .forEach(socket -> socket.disconnect(withBytesUnread ? Ending.RESET : Ending.CLOSED, ""));
  }
}

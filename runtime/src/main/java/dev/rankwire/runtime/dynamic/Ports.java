package dev.rankwire.runtime.dynamic;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CommunicatorCreation;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.progress.BlockingCalls;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.socket.ListeningPort;
import dev.rankwire.runtime.transport.socket.LocalAddress;
import dev.rankwire.runtime.transport.socket.Sockets;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's open ports, and the meetings of groups through a port or a socket. The caller holds the
 * progress lock. Arguments that only the root has come as suppliers, so that a bad one fails the
 * call on every rank.
 */
public final class Ports {
  private static final int MAX_OPEN = 1024;
  private static final Duration FOR_EVER = Duration.ofDays(36_500);

  /** A port's name, and the pairs of the info that came with it. */
  public record PortRequest(String port, Map<String, String> hints) {}

  private final Rank rank;
  private final CommunicatorCreation memberships;
  private final BlockingCalls errands;
  private final Map<String, ListeningPort> open = new HashMap<>();

  public Ports(Rank rank, CommunicatorCreation memberships) {
    this.rank = rank;
    this.memberships = memberships;
    errands = new BlockingCalls(rank.progress());
  }

  public String open() {
    if (open.size() == MAX_OPEN) {
      throw new MpiFailure(ErrorClass.PORT, "a rank can have " + MAX_OPEN + " ports open at once");
    }
    try {
      ListeningPort port =
          new ListeningPort(LocalAddress.choose(rank.bootstrap(), rank.registry()));
      open.put(port.name(), port);
      return port.name();
    } catch (IOException e) {
      throw new MpiFailure(
          ErrorClass.PORT,
          "cannot open a port: "
              + e.getMessage()
              + ". "
              + OpenFileLimit.adviceOr("Set RANKWIRE_ADDRESS to an address of this pod."),
          e);
    }
  }

  public void close(String name) {
    named(name).close();
    open.remove(name);
  }

  public void closeAll() {
    open.values().forEach(ListeningPort::close);
    open.clear();
  }

  public Membership accept(Membership group, int root, Supplier<PortRequest> atRoot) {
    return meet(group, root, () -> new LeaderConnection(answer(atRoot.get()), false));
  }

  public Membership connect(Membership group, int root, Supplier<PortRequest> atRoot) {
    return meet(group, root, () -> new LeaderConnection(dial(atRoot.get()), true));
  }

  /** The process at the other end of a socket, which stays open. */
  public Membership join(Membership self, Socket socket) {
    LeaderConnection line = new LeaderConnection(socket, true);
    return memberships.connectThrough(
        self, 0, ours -> errands.run(ErrorClass.OTHER, "cannot join", () -> line.swap(ours)));
  }

  private Socket answer(PortRequest call) {
    ListeningPort port = named(call.port());
    Duration patience = patienceOf(call);
    return errands.run(
        ErrorClass.PORT,
        "cannot accept on " + ListeningPort.describe(call.port()),
        () -> port.accept(patience));
  }

  private Socket dial(PortRequest call) {
    Duration reach = Duration.ofSeconds(rank.registry().number(Setting.CONNECT_TIMEOUT_SECONDS));
    Duration patience = patienceOf(call);
    return errands.run(
        ErrorClass.PORT,
        "cannot connect to " + ListeningPort.describe(call.port()),
        () -> ListeningPort.call(call.port(), reach, patience));
  }

  private Membership meet(Membership group, int root, Supplier<LeaderConnection> opener) {
    if (group.communicator().rank() != root) {
      return memberships.connectThrough(group, root, null);
    }
    try (LineOnDemand line = new LineOnDemand(opener)) {
      return memberships.connectThrough(group, root, line::swap);
    }
  }

  ListeningPort named(String name) {
    ListeningPort port = open.get(name);
    if (port == null) {
      throw new MpiFailure(
          ErrorClass.PORT, ListeningPort.describe(name) + " is closed, or another rank opened it");
    }
    return port;
  }

  private static Duration patienceOf(PortRequest call) {
    String seconds = call.hints().get("timeout");
    if (seconds != null && !seconds.matches("[0-9]{1,9}")) {
      throw new MpiFailure(
          ErrorClass.INFO_VALUE, "the info key timeout must be a number of seconds");
    }
    return seconds == null ? FOR_EVER : Duration.ofSeconds(Integer.parseInt(seconds));
  }

  /** Opens inside the meeting, which tells the whole group if that fails. */
  private final class LineOnDemand implements AutoCloseable {
    private final Supplier<LeaderConnection> opener;
    private @Nullable LeaderConnection line;

    LineOnDemand(Supplier<LeaderConnection> opener) {
      this.opener = opener;
    }

    byte[] swap(byte[] ours) {
      LeaderConnection opened = line == null ? opener.get() : line;
      line = opened;
      return errands.run(ErrorClass.PORT, "lost the other group", () -> opened.swap(ours));
    }

    @Override
    public void close() {
      if (line != null) {
        Sockets.closeQuietly(line.socket());
      }
    }
  }
}

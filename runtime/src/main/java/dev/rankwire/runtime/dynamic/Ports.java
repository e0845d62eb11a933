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
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's open ports, and accept, connect and join. The caller holds the progress lock. Arguments
 * that only the root has come as suppliers, so that a bad one fails the call on every rank.
 */
public final class Ports {
  private static final int MAX_OPEN = 1024;
  private static final Duration FOR_EVER = Duration.ofDays(36_500);

  /** A port's name, and the pairs of the info that came with it. */
  public record PortRequest(String port, Map<String, String> hints) {}

  private final Rank rank;
  private final CommunicatorCreation creation;
  private final BlockingCalls blockingCalls;
  private final Map<String, ListeningPort> open = new HashMap<>();

  public Ports(Rank rank, CommunicatorCreation creation) {
    this.rank = rank;
    this.creation = creation;
    blockingCalls = new BlockingCalls(rank.progress());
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
    return createIntercomm(
        group, root, () -> new LeaderConnection(acceptSocket(atRoot.get()), false));
  }

  public Membership connect(Membership group, int root, Supplier<PortRequest> atRoot) {
    return createIntercomm(
        group, root, () -> new LeaderConnection(connectSocket(atRoot.get()), true));
  }

  /** The process at the other end of a connection, which stays open. */
  public Membership join(Membership self, InputStream in, OutputStream out) {
    return creation.connectThrough(
        self,
        0,
        ours ->
            blockingCalls.run(
                ErrorClass.OTHER,
                "cannot join",
                () -> LeaderConnection.exchange(in, out, true, ours)));
  }

  private Socket acceptSocket(PortRequest request) {
    ListeningPort port = named(request.port());
    Duration timeout = timeoutOf(request);
    return blockingCalls.run(
        ErrorClass.PORT,
        "cannot accept on " + ListeningPort.describe(request.port()),
        () -> port.accept(timeout));
  }

  private Socket connectSocket(PortRequest request) {
    Duration connectTimeout =
        Duration.ofSeconds(rank.registry().number(Setting.CONNECT_TIMEOUT_SECONDS));
    Duration timeout = timeoutOf(request);
    return blockingCalls.run(
        ErrorClass.PORT,
        "cannot connect to " + ListeningPort.describe(request.port()),
        () -> ListeningPort.call(request.port(), connectTimeout, timeout));
  }

  private Membership createIntercomm(
      Membership group, int root, Supplier<LeaderConnection> opener) {
    if (group.communicator().rank() != root) {
      return creation.connectThrough(group, root, null);
    }
    try (LazyConnection connection = new LazyConnection(opener)) {
      return creation.connectThrough(group, root, connection::exchange);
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

  private static Duration timeoutOf(PortRequest request) {
    String seconds = request.hints().get("timeout");
    if (seconds != null && !seconds.matches("[0-9]{1,9}")) {
      throw new MpiFailure(
          ErrorClass.INFO_VALUE, "the info key timeout must be a number of seconds");
    }
    return seconds == null ? FOR_EVER : Duration.ofSeconds(Integer.parseInt(seconds));
  }

  /**
   * Connects during the creation of the intercommunicator, which tells the whole group if that
   * fails.
   */
  private final class LazyConnection implements AutoCloseable {
    private final Supplier<LeaderConnection> opener;
    private @Nullable LeaderConnection connection;

    LazyConnection(Supplier<LeaderConnection> opener) {
      this.opener = opener;
    }

    byte[] exchange(byte[] ours) {
      LeaderConnection opened = connection == null ? opener.get() : connection;
      connection = opened;
      return blockingCalls.run(
          ErrorClass.PORT, "lost the other group", () -> opened.exchange(ours));
    }

    @Override
    public void close() {
      if (connection != null) {
        Sockets.closeQuietly(connection.socket());
      }
    }
  }
}

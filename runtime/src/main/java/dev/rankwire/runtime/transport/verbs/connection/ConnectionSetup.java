package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.fabric.GidPair;
import dev.rankwire.runtime.transport.verbs.fabric.GidSelection;
import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.DatagramEndpoint;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.rail.LinkSize;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Sets up the link to one peer, and then answers whatever comes on its socket. Its steps run one
 * after another on {@link SetupThreads}, so a rank that is busy computing still accepts
 * connections.
 */
public final class ConnectionSetup {
  final int peer;

  /** How many datagrams have arrived from the peer in order. The thread that polls updates it. */
  public final AtomicInteger datagramsReceived = new AtomicInteger();

  /** The peer's number for this rank. It is set before the first event is published. */
  public int source;

  private final ConnectionSetups setups;
  private final OutOfBandChannel outOfBand;

  /** Completes after the last step. */
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** Whether this end has opened the current check. */
  private volatile boolean checking;

  /** What the link has taken of the rank's budget. */
  private LinkSize size = LinkSize.DATAGRAM;

  /** Lanes that no event has handed to the link yet. */
  private List<Lane> lanes = List.of();

  ConnectionSetup(ConnectionSetups setups, int peer, OutOfBandChannel outOfBand) {
    this.setups = setups;
    this.peer = peer;
    this.outOfBand = outOfBand;
  }

  void start(CompletableFuture<?> whenAllowed) {
    answerChecksAfter(whenAllowed.thenComposeAsync(_ -> greet(), setups.threads.steps));
  }

  /**
   * Datagrams go unanswered both when the peer is busy and when the network is down. This makes
   * both ends probe the path, and end the link only in the second case. Each end sends one empty
   * message to open a check, whichever end asked for it.
   */
  public synchronized void requestCheck() {
    if (!checking) {
      checking = true;
      outOfBand.send(ByteBuffer.allocate(0));
    }
  }

  public void abort(String reason) {
    outOfBand.abort(reason);
  }

  /** The result completes once no step of this set-up uses a device. */
  CompletableFuture<Void> stop() {
    outOfBand.close();
    return ended;
  }

  private CompletableFuture<RailPath> greet() {
    size = setups.connections.reserve();
    Hello own = setups.newHello(size);
    return outOfBand
        .exchange(own.encode().putInt(peer))
        .thenCompose(
            received -> {
              Hello theirs = Hello.decode(received);
              source = received.getInt();
              shrinkTo(theirs.size());
              boolean datagrams = own.needsDatagrams() || theirs.needsDatagrams();
              return new PathCheck(setups, peer, outOfBand, pair(own, theirs), datagrams)
                  .recall()
                  .thenCompose(paths -> connect(paths, theirs.windowOn(size)));
            });
  }

  private List<RailPath> pair(Hello own, Hello theirs) {
    List<RailPath> paths = new ArrayList<>();
    for (GidPair gids : GidSelection.choose(own.ports(), theirs.ports(), setups.isBefore(peer))) {
      Rail rail = setups.rails.all().get(gids.ownPort());
      paths.add(new RailPath(rail, gids, theirs.rails().get(gids.peerPort())));
    }
    if (paths.isEmpty()) {
      throw new TransportException(
          ("no route, since rank %d has %s and rank %d has %s. Put both pods on one RDMA network,"
                  + " with the same protocol and IP version.")
              .formatted(setups.rank, own.ports(), peer, theirs.ports()));
    }
    return paths;
  }

  /** Gives the path that carries frames. */
  private CompletableFuture<RailPath> connect(PathCheck.Outcome paths, int peerWindow) {
    RailPath first = paths.working().getFirst();
    return tryLanes(paths, peerWindow)
        .thenCompose(connected -> connected ? CompletableFuture.allOf() : connectDatagrams(first))
        .thenCompose(_ -> outOfBand.barrier())
        .thenApply(
            _ -> {
              setups.publish(new LinkEvent.Ready(peer));
              return first;
            });
  }

  /** False at both ends if either gets no queue pairs, which other processes may have taken. */
  private CompletableFuture<Boolean> tryLanes(PathCheck.Outcome paths, int peerWindow) {
    if (size == LinkSize.DATAGRAM) {
      return CompletableFuture.completedFuture(false);
    }
    try {
      List<RailPath> chosen = size.choose(RailPath.forEachLane(paths.working()), peer + source);
      lanes = setups.connections.newLanes(size, chosen);
    } catch (VerbsException e) {
      if (!e.isOutOfResources()) {
        throw e;
      }
    }
    ByteBuffer own = ByteBuffer.allocate(lanes.size() * 2 * Integer.BYTES);
    for (Lane lane : lanes) {
      QueuePair.Address address = lane.queue.queuePair.address();
      own.putInt(address.number()).putInt(address.firstPsn());
    }
    return outOfBand
        .exchange(own)
        .thenApply(
            theirs -> {
              if (lanes.isEmpty() || !theirs.hasRemaining()) {
                giveUpLanes();
                return false;
              }
              for (Lane lane : lanes) {
                QueuePair.Address address = new QueuePair.Address(theirs.getInt(), theirs.getInt());
                whileUnresolved(
                    () -> lane.queue.queuePair.connect(address, lane.path.connectionAttributes()));
              }
              setups.publish(new LinkEvent.Connected(this, lanes, peerWindow, paths.failures()));
              lanes = List.of();
              return true;
            });
  }

  private CompletableFuture<Void> connectDatagrams(RailPath path) {
    DatagramEndpoint endpoint = path.rail().datagramEndpoint();
    ByteBuffer own = ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES);
    own.putInt(endpoint.queue.queuePair.address().number()).putInt(endpoint.queueKey);
    return outOfBand
        .exchange(own.putLong(endpoint.token))
        .thenAccept(
            theirs -> {
              int number = theirs.getInt();
              int key = theirs.getInt();
              long token = theirs.getLong();
              whileUnresolved(
                  () -> {
                    DatagramAddress address = endpoint.addressOf(path.addressVector(), number, key);
                    setups.publish(
                        new LinkEvent.DatagramsConnected(
                            this, endpoint, address, token, path.mtu()));
                  });
            });
  }

  /** The path has worked before, so its neighbour gets as long as a TCP connection would. */
  private void whileUnresolved(Runnable call) {
    new Backoff(setups.connectTimeout(), outOfBand::isOpen).whileUnresolved(call);
  }

  private void answerChecksAfter(CompletableFuture<RailPath> framePath) {
    var _ =
        framePath.whenComplete(
            (path, failure) -> {
              if (failure == null) {
                answerChecksAfter(outOfBand.receive().thenCompose(_ -> check(path)));
              } else {
                end(failure instanceof CompletionException ? failure.getCause() : failure);
              }
            });
  }

  /**
   * Also sends the count of datagrams received. If the last acknowledgement was lost, a rank that
   * has stopped polling would never repeat it.
   */
  private CompletableFuture<RailPath> check(RailPath path) {
    requestCheck();
    return outOfBand
        .exchange(ByteBuffer.allocate(Integer.BYTES).putInt(datagramsReceived.get()))
        .thenCompose(
            received -> {
              setups.publish(new LinkEvent.DatagramsAcknowledged(peer, received.getInt()));
              return new PathCheck(setups, peer, outOfBand, List.of(path), false).probe();
            })
        .thenApply(
            _ -> {
              checking = false;
              return path;
            });
  }

  private void shrinkTo(LinkSize most) {
    LinkSize smaller = size.orSmaller(most);
    setups.connections.exchange(size, smaller);
    size = smaller;
  }

  private void giveUpLanes() {
    lanes.forEach(Lane::close);
    lanes = List.of();
    shrinkTo(LinkSize.DATAGRAM);
  }

  private void end(@Nullable Throwable failure) {
    try {
      String cause =
          switch (failure) {
            case OutOfBandChannel.AbortedException e -> String.valueOf(e.getMessage());
            case IOException _ ->
                setups.describe(peer, "rank " + peer + " has ended or closed its connection");
            case VerbsException e -> abortWith(Rails.explain(e, setups.rails.budget()));
            case TransportException e -> abortWith(String.valueOf(e.getMessage()));
            case MpiFailure e -> abortWith(String.valueOf(e.getMessage()));
            case null, default -> abortWith("the set-up is malformed: " + failure);
          };
      outOfBand.close();
      giveUpLanes();
      setups.publish(new LinkEvent.Ended(peer, cause));
    } finally {
      ended.complete(null);
    }
  }

  private String abortWith(String cause) {
    String described = setups.describe(peer, cause);
    outOfBand.abort(described);
    return described;
  }
}

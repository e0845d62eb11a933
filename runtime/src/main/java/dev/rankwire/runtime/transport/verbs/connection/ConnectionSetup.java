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
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Sets up the link to one peer, and then answers whatever comes on its socket. That runs on threads
 * of its own, so a rank that is busy computing still accepts connections. They are not virtual,
 * because the program's own virtual threads may hold every carrier.
 */
public final class ConnectionSetup {
  private static final QueuePair.Address NO_LANES = new QueuePair.Address(-1, 0);

  final int peer;

  /** How many datagrams have arrived from the peer in order. The thread that polls updates it. */
  public final AtomicInteger datagramsReceived = new AtomicInteger();

  /** The peer's number for this rank. It is set before the first event is published. */
  public int source;

  private final ConnectionSetups setups;
  private final OutOfBandChannel outOfBand;
  private final AtomicBoolean checkWanted = new AtomicBoolean();

  /** Whether this end has opened the current check. Guarded by {@code this}. */
  private boolean checking;

  /** The last thread to have read the socket. Guarded by {@code this}. */
  private @Nullable Thread reader;

  private boolean stopped;

  /**
   * What the link has taken of the rank's budget. Only the thread that reads the socket uses it.
   */
  private LinkSize size = LinkSize.DATAGRAM;

  ConnectionSetup(ConnectionSetups setups, int peer, OutOfBandChannel outOfBand) {
    this.setups = setups;
    this.peer = peer;
    this.outOfBand = outOfBand;
  }

  void start() {
    startReading(null);
  }

  /**
   * Datagrams go unanswered both when the peer is busy and when the network is down. This makes
   * both ends probe the path, and end the link only in the second case.
   */
  public void requestCheck() {
    if (checkWanted.compareAndSet(false, true)) {
      startThread(
          () -> {
            try {
              openCheck();
            } catch (IOException closed) {
              // The thread that reads the socket reports it.
            } finally {
              checkWanted.set(false);
            }
          });
    }
  }

  public void abort(String reason) {
    outOfBand.abort(reason);
  }

  /** Returns once no thread of this set-up uses a device. */
  void stop() {
    outOfBand.close();
    Thread thread;
    synchronized (this) {
      stopped = true;
      thread = reader;
    }
    if (thread == null) {
      return;
    }
    thread.interrupt();
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Thread startThread(Runnable task) {
    return Thread.ofPlatform().daemon().name("rankwire-verbs-peer-" + peer).start(task);
  }

  private synchronized void startReading(@Nullable RailPath framePath) {
    if (!stopped) {
      reader = startThread(() -> read(framePath));
    }
  }

  /** Sets the link up if it has no path yet, and otherwise answers the peer. */
  private void read(@Nullable RailPath knownPath) {
    try {
      outOfBand.makeBlocking();
      RailPath framePath = knownPath == null ? setUp() : knownPath;
      if (knownPath != null) {
        outOfBand.receive();
        check(framePath);
      }
      outOfBand.whenReadable(setups.idleSockets, () -> startReading(framePath));
    } catch (OutOfBandChannel.AbortedException e) {
      end(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      end(setups.describe(peer, "rank " + peer + " has ended or closed its connection"));
    } catch (VerbsException e) {
      abortAndEnd(Rails.explain(e, setups.rails.budget()));
    } catch (TransportException | MpiFailure e) {
      abortAndEnd(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      abortAndEnd("the set-up is malformed: " + e);
    }
  }

  private RailPath setUp() throws IOException {
    size = setups.connections.reserve();
    Hello own = setups.newHello(size);
    ByteBuffer received = outOfBand.exchange(own.encode().putInt(peer));
    Hello theirs = Hello.decode(received);
    source = received.getInt();
    PathCheck paths = PathCheck.run(pair(own, theirs), outOfBand);
    shrinkTo(theirs.size());
    if (size == LinkSize.DATAGRAM || !tryConnect(paths, theirs.windowOn(size))) {
      shrinkTo(LinkSize.DATAGRAM);
      connectDatagrams(paths.working().getFirst());
    }
    outOfBand.barrier();
    setups.publish(new LinkEvent.Ready(peer));
    return paths.working().getFirst();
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

  private void shrinkTo(LinkSize most) {
    LinkSize smaller = size.orSmaller(most);
    setups.connections.exchange(size, smaller);
    size = smaller;
  }

  /** False at both ends if either gets no queue pairs, which other processes may have taken. */
  private boolean tryConnect(PathCheck paths, int peerWindow) throws IOException {
    List<RailPath> chosen = size.choose(paths.working(), peer + source);
    List<Lane> lanes = new ArrayList<>();
    try {
      lanes.addAll(setups.connections.newLanes(size, chosen));
    } catch (VerbsException e) {
      if (!e.isOutOfMemory()) {
        throw e;
      }
    }
    boolean connected = false;
    try {
      List<QueuePair.Address> own =
          lanes.isEmpty()
              ? Collections.nCopies(chosen.size(), NO_LANES)
              : lanes.stream().map(lane -> lane.queue.queuePair.address()).toList();
      List<QueuePair.Address> peers = PathCheck.exchangeAddresses(own, outOfBand);
      if (lanes.isEmpty() || peers.contains(NO_LANES)) {
        return false;
      }
      for (Lane lane : lanes) {
        lane.queue.queuePair.connect(peers.get(lane.index), lane.path.connectionAttributes());
      }
      connected = true;
    } finally {
      if (!connected) {
        lanes.forEach(Lane::close);
      }
    }
    setups.publish(new LinkEvent.Connected(this, lanes, peerWindow, paths.failures()));
    return true;
  }

  private void connectDatagrams(RailPath path) throws IOException {
    DatagramEndpoint endpoint = path.rail().datagramEndpoint();
    ByteBuffer own = ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES);
    own.putInt(endpoint.queue.queuePair.address().number()).putInt(endpoint.queueKey);
    ByteBuffer theirs = outOfBand.exchange(own.putLong(endpoint.token));
    DatagramAddress address =
        endpoint.addressOf(path.addressVector(), theirs.getInt(), theirs.getInt());
    setups.publish(
        new LinkEvent.DatagramsConnected(this, endpoint, address, theirs.getLong(), path.mtu()));
  }

  /** Each end sends one empty message to open a check, whichever end asked for it. */
  private synchronized void openCheck() throws IOException {
    if (!checking) {
      checking = true;
      outOfBand.send(ByteBuffer.allocate(0));
    }
  }

  /**
   * Also sends the count of datagrams received. If the last acknowledgement was lost, a rank that
   * has stopped polling would never repeat it.
   */
  private void check(RailPath path) throws IOException {
    openCheck();
    ByteBuffer received =
        outOfBand.exchange(ByteBuffer.allocate(Integer.BYTES).putInt(datagramsReceived.get()));
    setups.publish(new LinkEvent.DatagramsAcknowledged(peer, received.getInt()));
    PathCheck.run(List.of(path), outOfBand);
    synchronized (this) {
      checking = false;
    }
  }

  private void abortAndEnd(String cause) {
    String described = setups.describe(peer, cause);
    outOfBand.abort(described);
    end(described);
  }

  private void end(String cause) {
    outOfBand.close();
    shrinkTo(LinkSize.DATAGRAM);
    setups.publish(new LinkEvent.Ended(peer, cause));
  }
}

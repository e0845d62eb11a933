package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.fabric.GidPair;
import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.DatagramEndpoint;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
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
  final int peer;

  /** The datagrams taken from the peer in order, which the thread that polls keeps up to date. */
  public final AtomicInteger datagramsTaken = new AtomicInteger();

  /** The peer's number for this rank. It is set before the first event is published. */
  public int source;

  private final ConnectionSetups sessions;
  private final OutOfBandChannel side;
  private final AtomicBoolean checkWanted = new AtomicBoolean();

  /** Whether this end has opened the current check. Guarded by {@code this}. */
  private boolean checking;

  /** The last thread to have read the socket. Guarded by {@code this}. */
  private @Nullable Thread reader;

  private boolean stopped;

  ConnectionSetup(ConnectionSetups sessions, int peer, OutOfBandChannel side) {
    this.sessions = sessions;
    this.peer = peer;
    this.side = side;
  }

  void start() {
    startReading(null);
  }

  /**
   * Datagrams go unanswered both when the peer is busy and when the network is down. This has the
   * two sessions try the path, and end the link only in the second case.
   */
  public void requestCheck() {
    if (checkWanted.compareAndSet(false, true)) {
      startThread(
          () -> {
            try {
              openCheck();
            } catch (IOException closed) {
              // The session's own read reports it.
            } finally {
              checkWanted.set(false);
            }
          });
    }
  }

  public void giveUp(String reason) {
    side.giveUp(reason);
  }

  /** Returns once the session uses no device. */
  void stop() {
    side.close();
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
      side.makeBlocking();
      RailPath framePath = knownPath == null ? setUp() : knownPath;
      if (knownPath != null) {
        side.receive();
        check(framePath);
      }
      side.whenReadable(sessions.watch, () -> startReading(framePath));
    } catch (OutOfBandChannel.AbandonedException e) {
      end(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      end(sessions.describe(peer, "rank " + peer + " has ended or closed its connection"));
    } catch (VerbsException e) {
      abandon(Rails.explain(e, sessions.rails.plan()));
    } catch (TransportException | MpiFailure e) {
      abandon(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      abandon("the set-up is malformed: " + e);
    }
  }

  private RailPath setUp() throws IOException {
    Hello own = sessions.newHello();
    ByteBuffer heard = side.swap(own.encode().putInt(peer));
    Hello theirs = Hello.decode(heard);
    source = heard.getInt();
    PathCheck paths = PathCheck.run(pair(own, theirs), side);
    if (own.takesConnection() && theirs.takesConnection()) {
      connect(paths, theirs.window());
    } else {
      sessions.cancelConnection(own);
      introduce(paths.working().getFirst());
    }
    side.meet();
    sessions.publish(new LinkEvent.Ready(peer));
    return paths.working().getFirst();
  }

  private List<RailPath> pair(Hello own, Hello theirs) {
    List<RailPath> paths = new ArrayList<>();
    for (GidPair pairing : GidPair.choose(own.ports(), theirs.ports(), sessions.isBefore(peer))) {
      Rail rail = sessions.rails.all().get(pairing.ownPort());
      paths.add(new RailPath(rail, pairing, theirs.rails().get(pairing.peerPort())));
    }
    if (paths.isEmpty()) {
      throw new TransportException(
          ("no route, since rank %d has %s and rank %d has %s. Put both pods on one RDMA network,"
                  + " with the same protocol and IP version.")
              .formatted(sessions.rank, own.ports(), peer, theirs.ports()));
    }
    return paths;
  }

  private void connect(PathCheck paths, int peerWindow) throws IOException {
    List<Lane> lanes = new ArrayList<>();
    try {
      for (RailPath path : paths.working()) {
        lanes.add(new Lane(lanes.size(), path));
      }
      List<QueuePair.Address> peers =
          PathCheck.swapIdentities(
              lanes.stream().map(lane -> lane.queue.queuePair.identity()).toList(), side);
      for (Lane lane : lanes) {
        lane.queue.queuePair.connect(peers.get(lane.index), lane.path.terms());
      }
    } catch (IOException | RuntimeException e) {
      lanes.forEach(Lane::close);
      throw e;
    }
    sessions.publish(new LinkEvent.Connected(this, lanes, peerWindow, paths.failures()));
  }

  private void introduce(RailPath path) throws IOException {
    DatagramEndpoint port = path.rail().datagramPort();
    ByteBuffer own = ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES);
    own.putInt(port.queue.queuePair.identity().number()).putInt(port.queueKey);
    ByteBuffer theirs = side.swap(own.putLong(port.password));
    DatagramAddress address = port.addressOf(path.route(), theirs.getInt(), theirs.getInt());
    sessions.publish(new LinkEvent.Introduced(this, port, address, theirs.getLong(), path.mtu()));
  }

  /** Each end sends one opening for each check, whichever of them wanted it. */
  private synchronized void openCheck() throws IOException {
    if (!checking) {
      checking = true;
      side.send(ByteBuffer.allocate(0));
    }
  }

  /** The count repairs a lost last acknowledgement, which a peer that polls no more never would. */
  private void check(RailPath path) throws IOException {
    openCheck();
    ByteBuffer taken = side.swap(ByteBuffer.allocate(Integer.BYTES).putInt(datagramsTaken.get()));
    sessions.publish(new LinkEvent.Confirmed(peer, taken.getInt()));
    PathCheck.run(List.of(path), side);
    synchronized (this) {
      checking = false;
    }
  }

  private void abandon(String cause) {
    String described = sessions.describe(peer, cause);
    side.giveUp(described);
    end(described);
  }

  private void end(String cause) {
    side.close();
    sessions.publish(new LinkEvent.Ended(peer, cause));
  }
}

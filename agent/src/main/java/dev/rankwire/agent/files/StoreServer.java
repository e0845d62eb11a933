package dev.rankwire.agent.files;

import dev.rankwire.agent.files.StoreClient.State;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLServerSocket;

/**
 * One pod of a store. It serves its archive to the job's pods. If it has none it copies another
 * pod's, and when it is told to stop it first lets its replacement do that.
 */
public final class StoreServer implements AutoCloseable {
  /** Further callers wait in the kernel's queue, or try again. */
  private static final int MAX_CONNECTIONS = 512;

  /** More than one, so that a lost DNS packet does not pass for a deleted Service. */
  private static final int LOOKUPS_OF_A_DELETED_NAME = 4;

  private final StoredArchive archive;
  private final StoreClient peers;
  private final SSLServerSocket listener;
  private final Semaphore connections = new Semaphore(MAX_CONNECTIONS);
  private volatile boolean leaving;

  public StoreServer(StoredArchive archive, StoreClient peers, InetSocketAddress address)
      throws IOException {
    this.archive = archive;
    this.peers = peers;
    listener = (SSLServerSocket) peers.tls().getServerSocketFactory().createServerSocket();
    listener.setEnabledProtocols(StoreKey.PROTOCOLS);
    listener.setNeedClientAuth(true);
    listener.bind(address, MAX_CONNECTIONS);
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  /** Returns once it has been closed. */
  public void serve() throws IOException {
    while (true) {
      connections.acquireUninterruptibly();
      try {
        Socket caller = listener.accept();
        Thread.ofVirtual().start(() -> answer(caller));
      } catch (IOException e) {
        if (listener.isClosed()) {
          return;
        }
        throw e;
      }
    }
  }

  /** Returns when it has the archive, from another pod or from the user's machine. */
  public void fill(Duration pause) throws TransferException, InterruptedException {
    long before = 0;
    while (!archive.isWhole()) {
      long offset = archive.received();
      if (offset != before) {
        // An upload may be under way, from which handshakes with empty pods would take CPU time.
        before = offset;
        Thread.sleep(pause);
        continue;
      }
      try (InputStream rest = peers.open(offset)) {
        archive.receive(rest, offset);
      } catch (TransferException e) {
        throw e;
      } catch (IOException e) {
        Thread.sleep(pause);
      }
    }
  }

  /** Returns when this pod is not needed: another has the archive, or the store is deleted. */
  public void handOver(Duration pause) throws InterruptedException {
    // Set before asking, so that of two pods that are stopped together at least one stays.
    leaving = true;
    int failedLookups = 0;
    while (archive.isWhole() && failedLookups < LOOKUPS_OF_A_DELETED_NAME) {
      try {
        if (peers.isHeld(archive.size())) {
          return;
        }
        failedLookups = 0;
      } catch (UnknownHostException e) {
        failedLookups++;
      }
      Thread.sleep(pause);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void answer(Socket caller) {
    try (caller) {
      caller.setTcpNoDelay(true);
      caller.setSoTimeout((int) StoreClient.TIMEOUT.toMillis());
      long offset = new DataInputStream(caller.getInputStream()).readLong();
      State state = !archive.isWhole() ? State.EMPTY : leaving ? State.LEAVING : State.HOLDING;
      caller.getOutputStream().write(state.code);
      if (state != State.EMPTY) {
        archive.send(caller.getOutputStream(), offset);
      }
    } catch (IOException e) {
      // A stranger has been refused, or a pod will ask again.
    } finally {
      connections.release();
    }
  }
}

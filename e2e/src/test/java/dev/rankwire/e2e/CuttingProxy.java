package dev.rankwire.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** A way to the API server, on loopback, that resets each connection once it has carried enough. */
final class CuttingProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final URI server;
  private final long bytesPerConnection;
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong received = new AtomicLong();

  CuttingProxy(Cluster cluster, long bytesPerConnection) throws IOException {
    server = URI.create(cluster.client().getMasterUrl().toString());
    this.bytesPerConnection = bytesPerConnection;
    Thread.ofVirtual().start(this::accept);
  }

  /** Writes a kubeconfig that leads through here. The server's certificate lacks this address. */
  Path kubeconfigIn(Path folder) throws IOException {
    return Files.writeString(
        folder.resolve("kubeconfig"),
        Files.readString(Path.of(System.getenv("KUBECONFIG")))
            .replaceFirst("server: .*", "server: https://127.0.0.1:" + listener.getLocalPort())
            .replaceFirst("certificate-authority.*", "insecure-skip-tls-verify: true"));
  }

  /** All the bytes that have left the user's machine. */
  long sent() {
    return sent.get();
  }

  long received() {
    return received.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(server.getHost(), server.getPort());
        client.setSoLinger(true, 0);
        Thread.ofVirtual().start(() -> copy(client, upstream, sent));
        Thread.ofVirtual().start(() -> copy(upstream, client, received));
      }
    } catch (IOException e) {
      // It has been closed.
    }
  }

  private void copy(Socket from, Socket to, AtomicLong total) {
    byte[] buffer = new byte[64 * 1024];
    try (from;
        to) {
      for (long carried = 0; carried < bytesPerConnection; ) {
        int count = from.getInputStream().read(buffer);
        if (count < 0) {
          return;
        }
        to.getOutputStream().write(buffer, 0, count);
        carried += count;
        total.addAndGet(count);
      }
    } catch (IOException e) {
      // The other direction has closed both.
    }
  }
}

package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.v1beta1.RegisterRequest;
import dev.rankwire.deviceplugin.v1beta1.RegistrationGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one pool served and registered. It judges by what it sees at each refresh, not by events
 * that it could miss: its socket must exist, and the kubelet must be watching.
 */
final class PoolEndpoint {
  /** The kubelet starts to watch a moment after it has answered the registration. */
  static final int REFRESHES_TO_AWAIT_WATCH = 15;

  private static final int REGISTER_TIMEOUT_SECONDS = 60;
  private static final Logger LOG = LoggerFactory.getLogger(PoolEndpoint.class);

  private final Pool pool;
  private final PoolService service;
  private final UnixSockets sockets;
  private final Path socket;
  private @Nullable Server server;
  private int refreshesUntilRegistering;
  private String lastReport = "";

  PoolEndpoint(Pool pool, Path kubeletFolder, UnixSockets sockets) {
    this.pool = pool;
    this.service = new PoolService(pool);
    this.sockets = sockets;
    // A socket's path has at most 107 bytes, and a resource's name may be longer.
    UUID name = UUID.nameUUIDFromBytes(pool.resource().getBytes(StandardCharsets.UTF_8));
    socket = kubeletFolder.resolve("rankwire-%x.sock".formatted(name.getLeastSignificantBits()));
  }

  void refresh(List<RdmaDevice> devices, boolean connectionManager) throws InterruptedException {
    Offer offer =
        service.offer().next(devices.stream().filter(pool::selects).toList(), connectionManager);
    service.publish(offer);
    String report = offer.summary();
    try {
      // A node that has never had a device does not list the resource at all.
      if (server != null || !offer.devices().isEmpty()) {
        keepServing();
        keepRegistered();
      }
    } catch (IOException | StatusRuntimeException e) {
      report +=
          "; cannot register in " + socket.getParent() + ", will try again: " + e.getMessage();
    }
    if (!report.equals(lastReport)) {
      LOG.info("{}: {}", pool.resource(), report);
      lastReport = report;
    }
  }

  /** A kubelet that starts deletes every plugin's socket. */
  private void keepServing() throws IOException, InterruptedException {
    if (server == null || !Files.exists(socket)) {
      stop();
      server = sockets.serve(socket, service);
      refreshesUntilRegistering = 0;
    }
  }

  private void keepRegistered() {
    if (service.isWatched()) {
      refreshesUntilRegistering = 0;
    } else if (refreshesUntilRegistering > 0) {
      refreshesUntilRegistering--;
    } else {
      register();
      refreshesUntilRegistering = REFRESHES_TO_AWAIT_WATCH;
    }
  }

  private void register() {
    ManagedChannel kubelet = sockets.connect(socket.resolveSibling("kubelet.sock"));
    try {
      var unused =
          RegistrationGrpc.newBlockingStub(kubelet)
              .withDeadlineAfter(REGISTER_TIMEOUT_SECONDS, TimeUnit.SECONDS)
              .register(
                  RegisterRequest.newBuilder()
                      .setVersion("v1beta1")
                      .setEndpoint(String.valueOf(socket.getFileName()))
                      .setResourceName(pool.resource())
                      .build());
      LOG.info("{}: registered with the kubelet", pool.resource());
    } finally {
      kubelet.shutdownNow();
    }
  }

  /** Waits, because a server that closes deletes its path, which may by then be its successor's. */
  void stop() throws InterruptedException {
    if (server != null) {
      server.shutdownNow().awaitTermination();
    }
  }
}

package dev.rankwire.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.files.Archive;
import dev.rankwire.agent.files.Retries;
import dev.rankwire.agent.files.StoreClient;
import dev.rankwire.agent.files.StoreKey;
import dev.rankwire.agent.files.StoreServer;
import dev.rankwire.agent.files.StoredArchive;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pods of a store and of a job, as threads on loopback, with the command's key. */
class StoreTest {
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final Archive ARCHIVE =
      new Archive(
          List.of(Archive.Entry.of(Archive.Kind.FILE, "input", "input", "tide".getBytes(UTF_8))));

  @TempDir Path folder;
  private final List<StoreServer> pods = new CopyOnWriteArrayList<>();
  private final String key;
  private final StoreClient client;
  private volatile boolean serviceDeleted;

  StoreTest() throws IOException {
    key = FileStore.newKey();
    client = new StoreClient(StoreKey.contextOf(key), this::resolve);
  }

  @AfterEach
  void stop() throws IOException {
    for (StoreServer pod : pods) {
      pod.close();
    }
  }

  private List<InetSocketAddress> resolve() throws UnknownHostException {
    if (serviceDeleted) {
      throw new UnknownHostException();
    }
    return pods.stream().map(StoreServer::address).toList();
  }

  private StoreServer startPod(boolean uploaded) throws IOException {
    StoredArchive stored =
        new StoredArchive(Files.createTempDirectory(folder, "pod"), ARCHIVE.size());
    if (uploaded) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ARCHIVE.writeTo(bytes, 0);
      stored.receive(new ByteArrayInputStream(bytes.toByteArray()), 0);
    }
    StoreServer pod =
        new StoreServer(stored, client, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    pods.add(pod);
    inBackground(
        () -> {
          pod.serve();
          return true;
        });
    return pod;
  }

  private static Thread inBackground(Callable<Boolean> work) {
    return Thread.ofPlatform().daemon().start(new FutureTask<>(work));
  }

  private static Thread stopping(StoreServer pod) {
    return inBackground(
        () -> {
          pod.handOver(PAUSE);
          return true;
        });
  }

  private Path download(StoreClient as, Duration retryLimit) throws IOException {
    Path work = Files.createTempDirectory(folder, "work");
    as.download(work, new Retries("the store", retryLimit), Duration.ZERO);
    return work.resolve("input");
  }

  @Test
  void onlyAHolderOfTheKeyIsServed() throws Exception {
    startPod(true);
    startPod(false);
    assertThat(download(client, Duration.ZERO)).hasContent("tide");

    for (SSLContext stranger :
        List.of(StoreKey.contextOf(FileStore.newKey()), trustingWithNoKey())) {
      assertThatThrownBy(() -> download(new StoreClient(stranger, this::resolve), Duration.ZERO))
          .hasMessageContaining("no connection to the store");
    }
  }

  /** The certificate is no secret, since a server shows it to any caller. */
  private SSLContext trustingWithNoKey() throws Exception {
    KeyStore trusted = KeyStore.getInstance("JKS");
    trusted.load(null, null);
    byte[] certificate = Base64.getDecoder().decode(key.lines().toList().getLast());
    trusted.setCertificateEntry(
        "store",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(certificate)));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  @Test
  void ofPodsThatStopTogetherOneStaysUntilAReplacementHasTheFiles() throws Exception {
    StoreServer first = startPod(true);
    StoreServer second = startPod(true);
    stopping(first).join();
    first.close();
    Thread last = stopping(second);
    StoreServer replacement = startPod(false);
    assertThat(last.join(PAUSE.multipliedBy(15))).isFalse();

    replacement.fill(PAUSE);
    last.join();
    second.close();
    assertThat(download(client, Duration.ZERO)).hasContent("tide");

    serviceDeleted = true;
    stopping(replacement).join();
  }

  @Test
  void aStoreThatHasLostTheFilesSaysWhatToDo() throws IOException {
    startPod(false);

    assertThatThrownBy(() -> download(client, Duration.ofMinutes(1)))
        .hasMessageContainingAll("files are gone", "Submit the job again");
  }
}

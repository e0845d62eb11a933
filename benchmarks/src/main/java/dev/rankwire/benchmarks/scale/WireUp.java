package dev.rankwire.benchmarks.scale;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.agent.link.PodIdentity;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.server.AttemptSpec;
import dev.rankwire.pmi.server.PmiServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Takes the distribution's folder, {@code pmi} or {@code pmix}, and shapes such as {@code 1280x8}.
 * It prints a row for each.
 */
public final class WireUp {
  private static final JobShape WARM_UP = new JobShape(128, 8);
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);
  private static final String HEADING =
      """
      | Ranks | Pods | Seconds | The server's CPU seconds | Pod 0's agent: CPU seconds | Peak MiB | Private MiB |
      | ---: | ---: | ---: | ---: | ---: | ---: | ---: |""";

  private final Path distribution;
  private final boolean byPmix;
  private final Map<AttemptId, AttemptSpec> attempts = new ConcurrentHashMap<>();
  private final EventLoop loop = new EventLoop();
  private final PmiServer server;

  /** They live to the end, because a simulated pod takes the loss of its pod 0 for a failure. */
  private final List<RealPod> leaders = new ArrayList<>();

  private WireUp(Path distribution, boolean byPmix) throws IOException {
    this.byPmix = byPmix;
    this.distribution = distribution;
    server =
        PmiServer.start(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            id -> Optional.ofNullable(attempts.get(id)),
            (_, _) -> {});
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    WireUp benchmark = new WireUp(Path.of(args[0]), args[1].equals("pmix"));
    Thread.setDefaultUncaughtExceptionHandler(
        (_, thrown) -> {
          thrown.printStackTrace();
          benchmark.exit(1);
        });
    Thread.ofPlatform().daemon().start(benchmark::runPods);
    benchmark.measure(WARM_UP);
    System.out.println(HEADING);
    for (int i = 2; i < args.length; i++) {
      String[] numbers = args[i].split("x", -1);
      System.out.println(
          benchmark.measure(
              new JobShape(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1]))));
    }
    benchmark.exit(0);
  }

  private String measure(JobShape shape) throws IOException, InterruptedException {
    AttemptId id = new AttemptId("benchmark", attempts.size() + 1);
    Credential credential = Credential.generate();
    attempts.put(id, new AttemptSpec(shape, credential));
    Endpoint address =
        new Endpoint(InetAddress.getLoopbackAddress().getHostAddress(), server.port());
    RealPod leader = new RealPod(distribution, new PodIdentity(id, shape, 0, credential), address);
    leaders.add(leader);
    await("pod 0 to connect", () -> server.progress(id).connectedPods() == 1);

    CountDownLatch wired = new CountDownLatch(shape.pods() - 1);
    Duration serverBefore = serverTime();
    long started = System.nanoTime();
    for (int pod = 1; pod < shape.pods(); pod++) {
      PodIdentity member = new PodIdentity(id, shape, pod, credential);
      if (byPmix) {
        loop.post(() -> new SimulatedPmixPod(member, loop, wired::countDown).start(address));
      } else {
        new SimulatedPod(member, loop, wired::countDown).start(address);
      }
    }
    if (!wired.await(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException(wired.getCount() + " pods did not finish their wire-up");
    }
    await("the server to hear of every start", () -> server.progress(id).ranksStarted());
    return String.format(
        Locale.ROOT,
        "| %d | %d | %.2f | %.2f | %.2f | %d | %d |",
        shape.size(),
        shape.pods(),
        (System.nanoTime() - started) / 1e9,
        serverTime().minus(serverBefore).toMillis() / 1e3,
        leader.processorTime().toMillis() / 1e3,
        leader.mebibytes("VmHWM"),
        leader.mebibytes("RssAnon"));
  }

  private void runPods() {
    try {
      loop.run();
    } catch (InterruptedException e) {
      throw new IllegalStateException("nothing interrupts the simulated pods", e);
    }
  }

  private void exit(int status) {
    leaders.forEach(RealPod::kill);
    Runtime.getRuntime().halt(status);
  }

  private static Duration serverTime() {
    return Duration.ofNanos(
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("pmi-server"))
            .mapToLong(
                thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
            .sum());
  }

  private static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long started = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - started > TIME_LIMIT.toNanos()) {
        throw new IllegalStateException("gave up waiting for " + what);
      }
      Thread.sleep(5);
    }
  }
}

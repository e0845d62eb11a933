package dev.rankwire.benchmarks.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.bootstrap.LauncherDetection;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.Doctor;
import dev.rankwire.runtime.transport.verbs.fabric.Host;
import dev.rankwire.runtime.transport.verbs.fabric.Port;
import dev.rankwire.runtime.transport.verbs.fabric.PortDiscovery;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Checks each port of each node against each other node, with the transport that ranks use. The
 * other node offers all its ports, so the two are paired as they would be in a job.
 */
public final class LinkCheck {
  /** A rank sits out at most one round, so each has its code compiled before it is timed. */
  private static final int ROUNDS_WITH_WARM_UP = 2;

  private final Map<String, String> environment;
  private final Rank job;
  private final int self;
  private final Node node;
  private final List<LinkResult> results = new ArrayList<>();

  private LinkCheck(Map<String, String> environment, Bootstrap bootstrap) {
    this.environment = environment;
    self = bootstrap.rank();
    node = describeNode();
    job =
        new Rank(
            bootstrap,
            registry(Map.of(Setting.TRANSPORTS, "tcp", Setting.RDMA_MODE, "Disabled")),
            false);
  }

  /** Rank 0 prints the page, and returns 1 if that names a fault. */
  public static int run(Map<String, String> environment) {
    Bootstrap bootstrap = LauncherDetection.fromEnvironment(environment);
    if (bootstrap.size() < 2) {
      bootstrap.abort(2, "a link has two ends. Set spec.pods to the number of nodes to check.");
      return 2;
    }
    var check = new LinkCheck(environment, bootstrap);
    check.checkAll();
    boolean sound = check.report();
    check.job.finish();
    return sound ? 0 : 1;
  }

  private Node describeNode() {
    var doctor = new ByteArrayOutputStream();
    Doctor.run(environment, new PrintStream(doctor, true, UTF_8));
    var settings = new Registry(environment);
    PortDiscovery found =
        PortDiscovery.of(
            Host.current(),
            settings.text(Setting.VERBS_DEVICES),
            (int) settings.number(Setting.VERBS_GID_INDEX));
    return new Node(
        environment.getOrDefault("NODE_NAME", "rank-" + self),
        found.ports().stream().map(Port::name).sorted().toList(),
        "Kernel:        " + System.getProperty("os.version") + "\n" + doctor.toString(UTF_8));
  }

  private void checkAll() {
    var schedule = new RoundRobin(job.bootstrap().size());
    for (int round = 0; round < schedule.rounds(); round++) {
      int partner = schedule.partner(self, round);
      if (partner != self) {
        checkPair(new ControlChannel(job, partner), round < ROUNDS_WITH_WARM_UP);
      }
    }
  }

  private void checkPair(ControlChannel control, boolean warmUp) {
    control.send(String.join("\n", node.ports()));
    List<String> theirs = control.receive().lines().toList();
    boolean first = self < control.peer();
    for (boolean leads : new boolean[] {first, !first}) {
      boolean cold = warmUp;
      for (String port : leads ? node.ports() : theirs) {
        LinkResult result = checkLink(control, leads, port);
        // Both ends know whether it works.
        if (cold && result.works()) {
          cold = false;
          result = checkLink(control, leads, port);
        }
        if (leads) {
          results.add(result);
        }
      }
    }
  }

  /** {@code port} is the leading end's, and only there does the result count. */
  private LinkResult checkLink(ControlChannel control, boolean leads, String port) {
    Map<Setting, String> settings =
        new HashMap<>(Map.of(Setting.TRANSPORTS, "verbs", Setting.RDMA_MODE, "Required"));
    if (leads) {
      settings.put(Setting.VERBS_DEVICES, port);
    }
    var pair = new PairBootstrap(control, leads ? 0 : 1);
    double micros = 0;
    double gbps = 0;
    String failure;
    try (Arena arena = Arena.ofShared()) {
      Rank rank = new Rank(pair, registry(settings), false);
      try {
        var traffic = new LinkTraffic(rank, arena);
        traffic.checkData();
        if (leads) {
          micros = traffic.latencyMicros();
          gbps = traffic.gigabitsPerSecond();
          traffic.stop();
        } else {
          traffic.answerUntilStopped();
        }
        failure = pair.end("", () -> rank.progress().poll());
      } finally {
        rank.abandon();
      }
    } catch (MpiFailure | TransportException e) {
      String own = String.valueOf(e.getMessage());
      String other = pair.end(own, () -> {});
      failure = other.isEmpty() || other.equals(own) ? own : own + " At the other end: " + other;
    }
    return new LinkResult(self, port, control.peer(), micros, gbps, failure);
  }

  private boolean report() {
    if (self != 0) {
      var control = new ControlChannel(job, 0);
      control.send(node.encode());
      control.send(results.stream().map(LinkResult::encode).collect(Collectors.joining("\n")));
      return true;
    }
    List<Node> nodes = new ArrayList<>(List.of(node));
    for (int other = 1; other < job.bootstrap().size(); other++) {
      var control = new ControlChannel(job, other);
      nodes.add(Node.decode(control.receive()));
      control.receive().lines().map(LinkResult::decode).forEach(results::add);
    }
    var page = new LinkPage(nodes, results);
    System.out.print(page.markdown());
    return page.faults().isEmpty();
  }

  private Registry registry(Map<Setting, String> overrides) {
    Map<String, String> variables = new HashMap<>(environment);
    overrides.forEach((setting, value) -> variables.put(setting.variable(), value));
    return new Registry(variables);
  }
}

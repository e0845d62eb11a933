package dev.rankwire.benchmarks.links;

import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.transport.TransportException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a job of two ranks out of two of the real job's, so that its failure ends nothing else. */
final class PairBootstrap implements Bootstrap {
  private static final String FENCE = "F";
  private static final String END = "E";

  private final ControlChannel control;
  private final int rank;
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private @Nullable String peersFailure;

  PairBootstrap(ControlChannel control, int rank) {
    this.control = control;
    this.rank = rank;
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return 2;
  }

  @Override
  public int podOf(int member) {
    Bootstrap job = control.job().bootstrap();
    return job.podOf(job.rank()) == job.podOf(control.peer()) ? 0 : member;
  }

  @Override
  public void put(String key, String value) {
    values.put(key, value);
  }

  @Override
  public void fence() {
    control.send(
        values.entrySet().stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .collect(Collectors.joining("\n", FENCE, "")));
    take(control.receive());
    if (peersFailure != null) {
      throw new TransportException("the other end gave up");
    }
  }

  /**
   * Tells the other end how this one has fared, and returns the same of it: the empty text or a
   * failure. Each end calls it exactly once, however far it has come.
   */
  String end(String failure, Runnable meanwhile) {
    control.send(END + failure);
    while (peersFailure == null) {
      take(control.receive(meanwhile));
    }
    return peersFailure;
  }

  private void take(String message) {
    String body = message.substring(1);
    if (message.startsWith(END)) {
      peersFailure = body;
    } else {
      body.lines().map(line -> line.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
    }
  }

  @Override
  public @Nullable String get(String key) {
    return values.get(key);
  }

  @Override
  public @Nullable String serviceName(NameOperation operation, String service, String port) {
    return null;
  }

  @Override
  public void reportTransport(String name) {}

  @Override
  public void reportWarning(String message) {}

  @Override
  public void abort(int status, String cause) {
    control.job().bootstrap().abort(status, cause);
  }

  @Override
  public void finish() {}
}

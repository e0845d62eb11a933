package dev.rankwire.deviceplugin;

import static java.util.Objects.requireNonNull;

import dev.rankwire.deviceplugin.Capabilities.Unusable;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the pools of one node. */
final class DevicePlugin {
  private static final Logger LOG = LoggerFactory.getLogger(DevicePlugin.class);

  private final Sysfs sysfs;
  private final DeviceQueries queries;
  private final List<Pool> pools;
  private final UnixSockets sockets = new UnixSockets();
  private final List<PoolEndpoint> endpoints;
  private Map<String, Capabilities> reported = Map.of();

  DevicePlugin(Sysfs sysfs, DeviceQueries queries, Path kubeletFolder, List<Pool> pools) {
    this.sysfs = sysfs;
    this.queries = queries;
    this.pools = pools;
    endpoints = pools.stream().map(pool -> new PoolEndpoint(pool, kubeletFolder, sockets)).toList();
  }

  /** Looks at the devices, brings the kubelet up to date, and returns the pools' rails. */
  Set<Rail> refresh() throws InterruptedException {
    List<RdmaDevice> selected =
        sysfs.devices().stream()
            .filter(device -> pools.stream().anyMatch(pool -> pool.selects(device)))
            .toList();
    Map<String, Capabilities> answers = queries.capabilitiesOf(selected);
    report(answers);
    List<RdmaDevice> usable =
        selected.stream().filter(it -> !(answers.get(it.name()) instanceof Unusable)).toList();
    boolean connectionManager = sysfs.hasConnectionManager();
    for (PoolEndpoint endpoint : endpoints) {
      endpoint.refresh(usable, connectionManager);
    }
    Set<Rail> rails = new HashSet<>();
    for (RdmaDevice device : usable) {
      Capabilities capabilities = requireNonNull(answers.get(device.name()));
      device.activePorts().forEach(port -> rails.add(new Rail(port, capabilities)));
    }
    return rails;
  }

  private void report(Map<String, Capabilities> answers) {
    answers.forEach(
        (name, answer) -> {
          if (!answer.equals(reported.get(name))) {
            LOG.info("{}: {}", name, answer.summary());
          }
        });
    reported = answers;
  }

  void stop() throws InterruptedException {
    for (PoolEndpoint endpoint : endpoints) {
      endpoint.stop();
    }
    sockets.close();
  }
}

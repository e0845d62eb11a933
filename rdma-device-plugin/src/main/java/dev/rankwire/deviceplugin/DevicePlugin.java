package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.RdmaDevice.Port;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** All the pools of one node. */
final class DevicePlugin {
  private final Sysfs sysfs;
  private final UnixSockets sockets = new UnixSockets();
  private final List<PoolEndpoint> endpoints;

  DevicePlugin(Sysfs sysfs, Path kubeletFolder, List<Pool> pools) {
    this.sysfs = sysfs;
    endpoints = pools.stream().map(pool -> new PoolEndpoint(pool, kubeletFolder, sockets)).toList();
  }

  /** Looks at the devices, brings the kubelet up to date, and returns the pools' active ports. */
  Set<Port> refresh() throws InterruptedException {
    List<RdmaDevice> devices = sysfs.devices();
    boolean connectionManager = sysfs.hasConnectionManager();
    Set<Port> rails = new HashSet<>();
    for (PoolEndpoint endpoint : endpoints) {
      rails.addAll(endpoint.refresh(devices, connectionManager).activePorts());
    }
    return rails;
  }

  void stop() throws InterruptedException {
    for (PoolEndpoint endpoint : endpoints) {
      endpoint.stop();
    }
    sockets.close();
  }
}

package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.RdmaDevice.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a pool offers at one moment. Each share stands for all its devices, so that a pod has every
 * rail and can reach any peer.
 *
 * @param lostPorts those that were active once and are not now. A port that has never been active
 *     is taken to have no cable, and does not count against the pool.
 */
record Offer(List<RdmaDevice> devices, Set<String> lostPorts, boolean connectionManager) {
  static final Offer NOTHING = new Offer(List.of(), Set.of(), false);

  private static final String DEVICE_FOLDER = "/dev/infiniband/";

  /** The offer that follows this one, now that the pool has these devices. */
  Offer next(List<RdmaDevice> found, boolean connectionManager) {
    Set<String> wereActive = activePorts().stream().map(Port::name).collect(Collectors.toSet());
    Set<String> lost =
        found.stream()
            .flatMap(device -> device.ports().stream())
            .filter(port -> !port.active())
            .map(Port::name)
            .filter(name -> wereActive.contains(name) || lostPorts.contains(name))
            .collect(Collectors.toUnmodifiableSet());
    return new Offer(found, lost, connectionManager);
  }

  boolean healthy() {
    return lostPorts.isEmpty() && !activePorts().isEmpty();
  }

  List<Port> activePorts() {
    return devices.stream().flatMap(device -> device.activePorts().stream()).toList();
  }

  List<Integer> numaNodes() {
    return usableDevices().stream()
        .flatMapToInt(device -> device.numaNode().stream())
        .distinct()
        .sorted()
        .boxed()
        .toList();
  }

  /** Never the management files (umad, issm), with which a pod could reconfigure the fabric. */
  List<String> deviceFiles() {
    List<String> files = new ArrayList<>();
    usableDevices().forEach(device -> files.add(DEVICE_FOLDER + device.verbsFile()));
    if (connectionManager) {
      files.add(DEVICE_FOLDER + "rdma_cm");
    }
    return files;
  }

  private List<RdmaDevice> usableDevices() {
    return devices.stream().filter(device -> !device.activePorts().isEmpty()).toList();
  }

  String summary() {
    if (devices.isEmpty()) {
      return "no device";
    }
    if (!lostPorts.isEmpty()) {
      return "unhealthy: the link is down on " + lostPorts.stream().sorted().toList();
    }
    return healthy()
        ? "healthy on " + activePorts().stream().map(Port::name).toList()
        : "unhealthy: no active port on " + devices.stream().map(RdmaDevice::name).toList();
  }
}

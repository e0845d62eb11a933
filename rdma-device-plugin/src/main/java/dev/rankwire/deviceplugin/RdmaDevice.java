package dev.rankwire.deviceplugin;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * One RDMA device, as sysfs showed it at one moment.
 *
 * @param verbsFile its file in /dev/infiniband, such as uverbs0
 * @param vendor the PCI vendor id in lower-case hexadecimal, or empty for a software device
 * @param driver the kernel driver, or empty for a software device
 */
record RdmaDevice(
    String name,
    String verbsFile,
    String vendor,
    String driver,
    OptionalInt numaNode,
    Set<String> interfaces,
    List<Port> ports) {

  /**
   * One port of a device.
   *
   * @param name the device's name and the port's number, such as mlx5_0/1
   * @param roceVersion the highest that its GID table offers, or 0 for none
   */
  record Port(String name, boolean active, LinkLayer linkLayer, int roceVersion, double gbps) {}

  List<Port> activePorts() {
    return ports.stream().filter(Port::active).toList();
  }
}

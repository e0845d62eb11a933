package dev.rankwire.deviceplugin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lays out files and links as the kernel does. Device n is mlx5_n, or rxen, on ethn. */
record SysfsTree(Path root) {
  void addCard(int n, String linkLayer, int numaNode) throws IOException {
    String pci = "devices/pci0000:00/0000:00:0" + n + ".0";
    write(pci + "/vendor", "0x15b3");
    write(pci + "/numa_node", Integer.toString(numaNode));
    Files.createDirectories(root.resolve(pci + "/net/eth" + n));
    link(pci + "/driver", "bus/pci/drivers/mlx5_core");
    link(pci + "/infiniband/mlx5_" + n + "/device", pci);
    addDevice(n, pci + "/infiniband/", "mlx5_" + n, linkLayer, "100 Gb/sec (4X EDR)");
    writePort("mlx5_" + n, "gid_attrs/types/0", "IB/RoCE v1");
    if (linkLayer.equals("Ethernet")) {
      writePort("mlx5_" + n, "gid_attrs/types/3", "RoCE v2");
    }
  }

  void addSoftRoce(int n) throws IOException {
    write("devices/virtual/infiniband/rxe" + n + "/parent", "eth" + n);
    addDevice(n, "devices/virtual/infiniband/", "rxe" + n, "Ethernet", "2.5 Gb/sec (1X SDR)");
    writePort("rxe" + n, "gid_attrs/types/0", "RoCE v2");
  }

  private void addDevice(int n, String parent, String name, String linkLayer, String rate)
      throws IOException {
    link("class/infiniband/" + name, parent + name);
    write("class/infiniband/" + name + "/node_type", "1: CA");
    write("class/infiniband_verbs/abi_version", "6");
    write("class/infiniband_verbs/uverbs" + n + "/ibdev", name);
    writePort(name, "link_layer", linkLayer);
    writePort(name, "rate", rate);
    setActive(name, true);
  }

  void setActive(String device, boolean active) throws IOException {
    writePort(device, "state", active ? "4: ACTIVE" : "1: DOWN");
  }

  void unplug(String device) throws IOException {
    Files.delete(root.resolve("class/infiniband/" + device));
  }

  void writePort(String device, String file, String text) throws IOException {
    write("class/infiniband/" + device + "/ports/1/" + file, text);
  }

  void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text + "\n");
  }

  private void link(String link, String target) throws IOException {
    Files.createDirectories(root.resolve(link).getParent());
    Files.createSymbolicLink(root.resolve(link), root.resolve(target));
  }
}

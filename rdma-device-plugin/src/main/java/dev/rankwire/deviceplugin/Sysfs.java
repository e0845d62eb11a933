package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.RdmaDevice.Port;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads the RDMA devices from sysfs. A file that cannot be read counts as absent: devices vanish in
 * mid-scan, and an empty slot of a GID table answers with an error.
 */
final class Sysfs {
  /** A table has up to 1,024 slots, and the kernel keeps a port's own GIDs in the first few. */
  private static final int GID_SLOTS_READ = 16;

  private static final Pattern RATE = Pattern.compile("^\\d+(\\.\\d+)?");
  private static final Pattern NUMA_NODE = Pattern.compile("\\d{1,9}");

  private final Path classes;

  Sysfs(Path root) {
    classes = root.resolve("class");
  }

  /** The RoCE and InfiniBand devices that programs can open, which takes a verbs file. */
  List<RdmaDevice> devices() {
    List<RdmaDevice> devices = new ArrayList<>();
    for (Path verbs : list(classes.resolve("infiniband_verbs"))) {
      String name = read(verbs.resolve("ibdev"));
      Path folder = classes.resolve("infiniband").resolve(name);
      if (!name.isEmpty() && isChannelAdapter(folder)) {
        devices.add(device(folder, nameOf(verbs)));
      }
    }
    return devices;
  }

  /**
   * An iWARP card looks like RoCE in all else, but connects only through the connection manager.
   */
  private static boolean isChannelAdapter(Path folder) {
    return read(folder.resolve("node_type")).endsWith(": CA");
  }

  boolean hasConnectionManager() {
    return Files.exists(classes.resolve("misc/rdma_cm"));
  }

  private static RdmaDevice device(Path folder, String verbsFile) {
    List<Path> ports = list(folder.resolve("ports"));
    String numaNode = read(folder.resolve("device/numa_node"));
    return new RdmaDevice(
        nameOf(folder),
        verbsFile,
        Pool.vendorId(read(folder.resolve("device/vendor"))),
        linkTarget(folder.resolve("device/driver")),
        NUMA_NODE.matcher(numaNode).matches()
            ? OptionalInt.of(Integer.parseInt(numaNode))
            : OptionalInt.empty(),
        interfaces(folder, ports),
        ports.stream().flatMap(port -> port(nameOf(folder), port).stream()).toList());
  }

  /** The GID table alone would not do, since it may empty while the link is down. */
  private static Set<String> interfaces(Path folder, List<Path> ports) {
    Set<String> names = new HashSet<>();
    list(folder.resolve("device/net")).forEach(net -> names.add(nameOf(net)));
    names.add(read(folder.resolve("parent")));
    ports.forEach(port -> names.addAll(gidAttribute(port, "ndevs")));
    names.remove("");
    return Set.copyOf(names);
  }

  private static Optional<Port> port(String device, Path folder) {
    Matcher rate = RATE.matcher(read(folder.resolve("rate")));
    double gbps = rate.find() ? Double.parseDouble(rate.group()) : 0;
    boolean active = read(folder.resolve("state")).endsWith(": ACTIVE");
    String name = device + "/" + nameOf(folder);
    return LinkLayer.named(read(folder.resolve("link_layer")))
        .map(layer -> new Port(name, active, layer, roceVersion(layer, folder), gbps));
  }

  private static int roceVersion(LinkLayer layer, Path port) {
    if (layer != LinkLayer.ETHERNET) {
      return 0;
    }
    List<String> types = gidAttribute(port, "types");
    if (types.contains("RoCE v2")) {
      return 2;
    }
    return types.contains("IB/RoCE v1") ? 1 : 0;
  }

  private static List<String> gidAttribute(Path port, String attribute) {
    Path table = port.resolve("gid_attrs").resolve(attribute);
    return IntStream.range(0, GID_SLOTS_READ)
        .mapToObj(slot -> read(table.resolve(Integer.toString(slot))))
        .toList();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException absent) {
      return "";
    }
  }

  private static String linkTarget(Path link) {
    try {
      return nameOf(Files.readSymbolicLink(link));
    } catch (IOException absent) {
      return "";
    }
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException | UncheckedIOException absent) {
      return List.of();
    }
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}

package dev.rankwire.runtime.transport.verbs.fabric;

import dev.rankwire.runtime.transport.TransportException;
import java.io.File;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The ports that this process can use, those near its CPUs first, and why it cannot use the others.
 *
 * @param problems one sentence of cause and one of remedy for each port that is left out
 */
public record PortDiscovery(List<Port> ports, List<String> problems) {
  /** The value of {@code gidIndex} that leaves the choice open. */
  public static final int ANY_GID = -1;

  private static final int MANAGEMENT_SLOWDOWN = 4;
  private static final String DEVICES = Port.DEVICES;
  private static final String DEVICE_FILES = "sys/class/infiniband_verbs/";

  /**
   * Looks at sysfs.
   *
   * @param wanted a comma-separated list of {@code device} and {@code device:port}, or empty for
   *     all
   */
  public static PortDiscovery of(Host host, String wanted, int gidIndex) {
    List<String> devices = host.list(DEVICES);
    if (devices.isEmpty()) {
      return new PortDiscovery(
          List.of(),
          List.of(
              "this machine has no RDMA device: /sys/class/infiniband is empty. Run on a node that"
                  + " has one, with its driver and ib_uverbs loaded."));
    }
    return new Scan(host, wanted, gidIndex).run(devices);
  }

  /** The ports, of which there is at least one. */
  public List<Port> requirePorts() {
    if (ports.isEmpty()) {
      throw new TransportException(String.join(" Also, ", problems));
    }
    return ports;
  }

  private static final class Scan {
    private final Host host;
    private final List<String> wanted = new ArrayList<>();
    private final int gidIndex;
    private final Map<InetAddress, Integer> prefixes;
    private final Map<String, String> deviceFiles = new HashMap<>();
    private final List<String> problems = new ArrayList<>();

    Scan(Host host, String wantedList, int gidIndex) {
      this.host = host;
      this.gidIndex = gidIndex;
      this.prefixes = host.prefixes().get();
      for (String item : wantedList.split(",", -1)) {
        if (!item.isBlank()) {
          wanted.add(item.strip());
        }
      }
      for (String file : host.list(DEVICE_FILES)) {
        deviceFiles.put(host.read(DEVICE_FILES + file + "/ibdev"), "dev/infiniband/" + file);
      }
    }

    PortDiscovery run(List<String> devices) {
      List<Port> near = new ArrayList<>();
      List<Port> far = new ArrayList<>();
      List<String> unmatched = new ArrayList<>(wanted);
      BitSet cpus = host.allowedCpus();
      for (String device : devices) {
        BitSet local = Host.parseCpus(host.read(DEVICES + device + "/device/local_cpulist"));
        for (String number : host.list(DEVICES + device + "/ports")) {
          List<String> names = List.of(device, device + ":" + number);
          unmatched.removeAll(names);
          if (wanted.isEmpty() || names.stream().anyMatch(wanted::contains)) {
            examine(device, Integer.parseInt(number), local.intersects(cpus) ? near : far);
          }
        }
      }
      if (!unmatched.isEmpty()) {
        problems.add(
            "RANKWIRE_VERBS_DEVICES names "
                + String.join(", ", unmatched)
                + ", but this machine has "
                + String.join(", ", devices)
                + ". Correct it or unset it.");
      }
      near.addAll(far);
      List<Port> usable = withoutManagementPorts(withLocalGidsOnly(near));
      return new PortDiscovery(
          List.copyOf(usable.subList(0, Math.min(usable.size(), Port.MAX_PORTS))),
          List.copyOf(problems));
    }

    private void examine(String device, int number, List<Port> usable) {
      String folder = DEVICES + device + "/ports/" + number + "/";
      String name = device + ":" + number;
      String file = deviceFiles.get(device);
      String state = host.read(folder + "state");
      String type = host.read(DEVICES + device + "/node_type");
      if (type.endsWith("RNIC")) {
        problems.add(name + " speaks iWARP. Put the device in RoCE mode, if it has one.");
      } else if (!type.endsWith("CA")) {
        problems.add(
            name
                + " has no reliable connections: like AWS's EFA, it is neither RoCE nor InfiniBand."
                + " Set spec.rdma.mode to Disabled, so that ranks use TCP.");
      } else if (file == null) {
        problems.add(name + " has no verbs interface. Load the kernel module ib_uverbs.");
      } else if (!new File(host.root(), file).canWrite()) {
        problems.add(
            name
                + " needs /"
                + file
                + ", which is absent or not writable. Give the pod an RDMA resource, such as"
                + " rankwire.dev/rdma in spec.rdma.resources.");
      } else if (!state.endsWith(" ACTIVE")) {
        problems.add(
            name
                + " is not active: its state is \""
                + state
                + "\". Check the cable, the network interface and, on InfiniBand, the subnet"
                + " manager.");
      } else {
        List<Gid> gids = readGids(folder);
        if (!gids.isEmpty()) {
          usable.add(new Port(device, number, bondedLinks(folder), gids));
        } else if (gidIndex != ANY_GID) {
          problems.add(
              name + " has no GID at index " + gidIndex + ". Unset RANKWIRE_VERBS_GID_INDEX.");
        } else {
          problems.add(name + " has no usable GID. " + addressRemedy());
        }
      }
    }

    /** A table is sparse, so every slot is read. */
    private List<Gid> readGids(String folder) {
      boolean infiniband = host.read(folder + "link_layer").equals("InfiniBand");
      List<Gid> gids = new ArrayList<>();
      for (String slot : host.list(folder + "gids")) {
        int index = Integer.parseInt(slot);
        boolean open = gidIndex == ANY_GID;
        if (open ? index >= (infiniband ? 1 : Port.MAX_GIDS) : index != gidIndex) {
          continue;
        }
        String text = host.read(folder + "gids/" + index);
        if (text.isEmpty() || text.equals("0000:0000:0000:0000:0000:0000:0000:0000")) {
          continue;
        }
        Gid.Kind kind = infiniband ? Gid.Kind.INFINIBAND : roceVersion(folder, index);
        Gid gid = Gid.parse(index, kind, text);
        if (!gid.isEmpty()) {
          gids.add(
              gid.withPrefix(
                  infiniband ? Long.SIZE : prefixes.getOrDefault(gid.address(), Gid.NOT_LOCAL)));
        }
      }
      gids.sort(Comparator.comparingInt(Gid::index));
      return List.copyOf(gids);
    }

    private Gid.Kind roceVersion(String folder, int index) {
      String type = host.read(folder + "gid_attrs/types/" + index);
      return type.equals("RoCE v2") ? Gid.Kind.ROCE_V2 : Gid.Kind.ROCE_V1;
    }

    /**
     * A pod on the RoCE network sees its node's and its neighbours' GIDs beside its own, and must
     * use its own. A pod with none of its own borrows the node's.
     */
    private List<Port> withLocalGidsOnly(List<Port> ports) {
      List<Port> own = new ArrayList<>();
      List<String> leftOut = new ArrayList<>();
      boolean hasRoceAddress = false;
      for (Port port : ports) {
        List<Gid> gids = port.gids().stream().filter(g -> g.prefixBits() != Gid.NOT_LOCAL).toList();
        if (gids.isEmpty()) {
          leftOut.add(port.name() + " has no GID of this network namespace. " + addressRemedy());
        } else {
          own.add(port.withGids(gids));
          hasRoceAddress |= gids.getFirst().kind() != Gid.Kind.INFINIBAND;
        }
      }
      if (!hasRoceAddress) {
        return gidIndex == ANY_GID ? withTheNodesGidsOnly(ports) : ports;
      }
      problems.addAll(leftOut);
      return own;
    }

    /**
     * A neighbour's GID vanishes when that pod ends. The node's are those of the port's own
     * interface and its VLANs. A virtual function's interface may itself be in a neighbour's pod.
     */
    private List<Port> withTheNodesGidsOnly(List<Port> ports) {
      boolean skipsVirtual = wanted.isEmpty() && !ports.stream().allMatch(this::isVirtual);
      List<Port> kept = new ArrayList<>();
      for (Port port : ports) {
        String own = interfaceOf(port.folder(), 0);
        List<Gid> gids = new ArrayList<>();
        for (Gid gid : port.gids()) {
          String name = interfaceOf(port.folder(), gid.index());
          if (own.isEmpty() || name.equals(own) || name.startsWith(own + ".")) {
            gids.add(gid);
          }
        }
        if (gids.isEmpty() || (skipsVirtual && isVirtual(port))) {
          problems.add(port.name() + " may have only other pods' GIDs. " + addressRemedy());
        } else {
          kept.add(port.withGids(List.copyOf(gids)));
        }
      }
      return kept;
    }

    private boolean isVirtual(Port port) {
      return port.gids().getFirst().kind() != Gid.Kind.INFINIBAND
          && new File(host.root(), DEVICES + port.device() + "/device/physfn").exists();
    }

    /** The kernel fills slot 0 for the port's own interface, or for the bond that it is in. */
    private String interfaceOf(String folder, int gidSlot) {
      return host.read(folder + "gid_attrs/ndevs/" + gidSlot);
    }

    /** Only a bond in 802.3ad mode has this file, and only its own network namespace shows it. */
    private int bondedLinks(String folder) {
      String ports = host.read("sys/class/net/" + interfaceOf(folder, 0) + "/bonding/ad_num_ports");
      return ports.isEmpty() ? 1 : Math.clamp(Long.parseLong(ports), 1, Port.MAX_LINKS);
    }

    /**
     * A node's management port often speaks RoCE too, and on one subnet with every other node's, so
     * it would win over routed rails. Only its lower speed tells it apart.
     */
    private List<Port> withoutManagementPorts(List<Port> ports) {
      double fastest = 0;
      for (Port port : ports) {
        if (port.gids().stream().anyMatch(gid -> !gid.isLinkLocal())) {
          fastest = Math.max(fastest, roceGigabits(port));
        }
      }
      List<Port> kept = new ArrayList<>();
      for (Port port : ports) {
        double speed = roceGigabits(port);
        if (wanted.isEmpty() && speed > 0 && speed * MANAGEMENT_SLOWDOWN <= fastest) {
          problems.add(
              port.name()
                  + " is far slower than another port. To use it, name it in"
                  + " RANKWIRE_VERBS_DEVICES.");
        } else {
          kept.add(port);
        }
      }
      return kept;
    }

    /** From a rate such as {@code 2.5 Gb/sec (1X SDR)}. Zero on InfiniBand, or if unknown. */
    private double roceGigabits(Port port) {
      String rate = host.read(port.folder() + "rate");
      boolean roce = port.gids().getFirst().kind() != Gid.Kind.INFINIBAND;
      int unit = rate.indexOf(" Gb/sec");
      return roce && unit > 0 ? Double.parseDouble(rate.substring(0, unit)) : 0;
    }

    private static String addressRemedy() {
      return "Give its network interface an IP address: in a pod, through spec.rdma.networks or"
          + " host networking.";
    }
  }
}

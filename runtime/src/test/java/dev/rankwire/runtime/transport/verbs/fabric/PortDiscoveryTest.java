package dev.rankwire.runtime.transport.verbs.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.transport.TransportException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trees like those of hardware, which Soft-RoCE cannot show. */
class PortDiscoveryTest {
  private static final String LINK_LOCAL = "fe80:0000:0000:0000:0a00:27ff:fe00:0001";
  private static final String NODE = "0000:0000:0000:0000:0000:ffff:c000:0201";
  private static final String POD = "0000:0000:0000:0000:0000:ffff:c000:0209";
  private static final String EMPTY = "0000:0000:0000:0000:0000:0000:0000:0000";

  @TempDir Path root;
  private final Map<InetAddress, Integer> addresses = new HashMap<>();

  @Test
  void aMachineWithoutDevicesSaysSo() {
    assertRefused("", "no RDMA device");
  }

  @Test
  void aPodUsesItsOwnGidsFromASparseTableAndNoPortThatHasNone() throws IOException {
    roce("mlx5_0");
    gid("mlx5_0", 1, EMPTY, "");
    gid("mlx5_0", 200, POD, "IB/RoCE v1");
    gid("mlx5_0", 201, POD, "RoCE v2");
    roce("mlx5_1");
    addresses.put(InetAddress.ofLiteral("192.0.2.9"), 120);

    PortDiscovery discover = discover("");

    assertThat(discover.ports())
        .singleElement()
        .hasToString("mlx5_0:1 [GID 200 (RoCE v1, 192.0.2.9), GID 201 (RoCE v2, 192.0.2.9)]");
    assertThat(discover.problems()).singleElement().asString().startsWith("mlx5_1:1 has no GID of");
  }

  @Test
  void aPodWithNoAddressOnTheFabricBorrowsItsNodes() throws IOException {
    roce("mlx5_0");
    assertThat(discover("").ports().getFirst().gids()).extracting(Gid::index).containsExactly(0, 3);
  }

  @Test
  void aPodBorrowsNeitherANeighboursGidNorItsVirtualFunction() throws IOException {
    roce("mlx5_0");
    gid("mlx5_0", 1, POD, "RoCE v2");
    gid("mlx5_0", 4, "0000:0000:0000:0000:0000:ffff:c633:6401", "RoCE v2");
    List<String> interfaces = List.of("ens1", "net1", "", "ens1", "ens1.100");
    for (int slot = 0; slot < interfaces.size(); slot++) {
      write("sys/class/infiniband/mlx5_0/ports/1/gid_attrs/ndevs/" + slot, interfaces.get(slot));
    }
    roce("mlx5_7");
    write("sys/class/infiniband/mlx5_7/device/physfn", "");

    assertThat(discover("").ports()).extracting(Port::name).containsExactly("mlx5_0:1");
    assertThat(discover("").ports().getFirst().gids())
        .extracting(Gid::index)
        .containsExactly(0, 3, 4);
    assertThat(discover("mlx5_7").ports()).hasSize(1);
    assertThat(PortDiscovery.of(host(), "mlx5_0", 1).ports()).hasSize(1);
  }

  @Test
  void infinibandAndRoceAreUsedTogetherAndTheNearestComesFirst() throws IOException {
    roce("mlx5_0");
    roce("mlx5_1");
    write("sys/class/infiniband/mlx5_1/ports/1/link_layer", "InfiniBand");
    write("sys/class/infiniband/mlx5_0/device/local_cpulist", "0-15,32-47");
    write("sys/class/infiniband/mlx5_1/device/local_cpulist", "16-31,48-63");
    write("proc/self/status", "Name:\tjava\nCpus_allowed_list:\t20,50-51");

    List<Port> ports = discover("").ports();

    assertThat(ports).extracting(Port::name).containsExactly("mlx5_1:1", "mlx5_0:1");
    assertThat(ports.getFirst().gids()).extracting(Gid::kind).containsExactly(Gid.Kind.INFINIBAND);
  }

  @Test
  void aFarSlowerPortIsLeftOutUnlessItIsNamedOrTheFastOneHasNoAddress() throws IOException {
    roce("mlx5_0");
    roce("mlx5_1");
    write("sys/class/infiniband/mlx5_0/ports/1/rate", "25 Gb/sec (1X EDR)");
    write("sys/class/infiniband/mlx5_1/ports/1/rate", "400 Gb/sec (4X NDR)");
    assertThat(discover("").ports()).extracting(Port::name).containsExactly("mlx5_1:1");
    assertThat(discover("").problems()).singleElement().asString().startsWith("mlx5_0:1 is far");
    assertThat(discover("mlx5_0,mlx5_1").ports()).hasSize(2);
    gid("mlx5_1", 3, EMPTY, "");
    assertThat(discover("").ports()).hasSize(2);
  }

  @Test
  void devicesAndGidCanBeChosen() throws IOException {
    roce("mlx5_0");
    roce("mlx5_1");
    assertThat(PortDiscovery.of(host(), " mlx5_1:1 ,", 3).ports())
        .singleElement()
        .hasToString("mlx5_1:1 [GID 3 (RoCE v2, 192.0.2.1)]");
    assertThat(PortDiscovery.of(host(), "mlx5_1", 7).problems())
        .containsExactly("mlx5_1:1 has no GID at index 7. Unset RANKWIRE_VERBS_GID_INDEX.");
    assertRefused("mlx5_9", "names mlx5_9, but this machine has mlx5_0, mlx5_1");
  }

  @Test
  void eachReasonToLeaveAPortOutComesWithItsRemedy() throws IOException {
    roce("mlx5_0");
    gid("mlx5_0", 0, "fe80:0000:0000:0000:0000:0000:0000:0000", "");
    gid("mlx5_0", 3, EMPTY, "");
    assertRefused("", "has no usable GID. Give its network interface an IP address");
    write("sys/class/infiniband/mlx5_0/ports/1/state", "1: DOWN");
    assertRefused("", "its state is \"1: DOWN\". Check the cable");
    Files.delete(root.resolve("dev/infiniband/uverbs-mlx5_0"));
    assertRefused("", "absent or not writable. Give the pod an RDMA resource");
    Files.delete(root.resolve("sys/class/infiniband_verbs/uverbs-mlx5_0/ibdev"));
    assertRefused("", "Load the kernel module ib_uverbs");
    write("sys/class/infiniband/mlx5_0/node_type", "4: RNIC");
    assertRefused("", "speaks iWARP. Put the device in RoCE mode");
    write("sys/class/infiniband/mlx5_0/node_type", "7: unspecified");
    assertRefused("", "EFA, it is neither RoCE nor InfiniBand. Set spec.rdma.mode to Disabled");
  }

  @Test
  void theCapabilityToLockMemoryCountsOnlyOutsideUserNamespaces() throws IOException {
    write("proc/self/uid_map", "         0          0 4294967295");
    write("proc/self/status", "CapEff:\t00000000a80425fb");
    assertThat(host().mayLockAnyAmount()).isFalse();
    write("proc/self/status", "CapEff:\t00000000a80465fb");
    assertThat(host().mayLockAnyAmount()).isTrue();
    write("proc/self/uid_map", "         0     100000      65536");
    assertThat(host().mayLockAnyAmount()).isFalse();
  }

  private void assertRefused(String wanted, String message) {
    assertThatThrownBy(discover(wanted)::requirePorts)
        .isInstanceOf(TransportException.class)
        .hasMessageContaining(message);
  }

  private PortDiscovery discover(String wanted) {
    return PortDiscovery.of(host(), wanted, PortDiscovery.ANY_GID);
  }

  private Host host() {
    return new Host(root.toFile(), () -> addresses);
  }

  private void roce(String device) throws IOException {
    write("sys/class/infiniband/" + device + "/node_type", "1: CA");
    write("sys/class/infiniband/" + device + "/ports/1/state", "4: ACTIVE");
    write("sys/class/infiniband/" + device + "/ports/1/link_layer", "Ethernet");
    write("sys/class/infiniband_verbs/uverbs-" + device + "/ibdev", device);
    write("dev/infiniband/uverbs-" + device, "");
    gid(device, 0, LINK_LOCAL, "RoCE v2");
    gid(device, 3, NODE, "RoCE v2");
  }

  private void gid(String device, int index, String text, String type) throws IOException {
    write("sys/class/infiniband/" + device + "/ports/1/gids/" + index, text);
    write("sys/class/infiniband/" + device + "/ports/1/gid_attrs/types/" + index, type);
  }

  private void write(String path, String content) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), content + "\n");
  }
}

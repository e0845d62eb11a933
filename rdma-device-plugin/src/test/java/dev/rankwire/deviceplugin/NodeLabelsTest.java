package dev.rankwire.deviceplugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.deviceplugin.Capabilities.Known;
import dev.rankwire.deviceplugin.Capabilities.Unknown;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeLabelsTest {
  @TempDir Path sys;
  private final Map<String, Capabilities> answers = new HashMap<>();

  @Test
  void describeTheActiveRails() throws IOException {
    var tree = new SysfsTree(sys);
    tree.addCard(0, "Ethernet", 0);
    tree.addCard(1, "Ethernet", 0);
    tree.addSoftRoce(2);
    tree.setActive("rxe2", false);
    assertThat(labels())
        .isEqualTo(
            Map.of(
                "rankwire.dev/rdma.max-queue-pairs", "1000",
                "rankwire.dev/rdma.shared-receive-queue", "true",
                "rankwire.dev/rdma.atomics", "true",
                "rankwire.dev/rdma.rails", "2",
                "rankwire.dev/rdma.link-layer", "ethernet",
                "rankwire.dev/rdma.roce-version", "v2",
                "rankwire.dev/rdma.speed-gbps", "100"));
  }

  @Test
  void giveWhatUnlikeRailsHaveInCommon() throws IOException {
    var tree = new SysfsTree(sys);
    tree.addCard(0, "InfiniBand", 0);
    tree.addSoftRoce(1);
    tree.addSoftRoce(2);
    tree.writePort("rxe2", "gid_attrs/types/0", "IB/RoCE v1");
    assertThat(labels())
        .containsEntry("rankwire.dev/rdma.link-layer", "mixed")
        .containsEntry("rankwire.dev/rdma.roce-version", "v1")
        .containsEntry("rankwire.dev/rdma.speed-gbps", "2.5");
  }

  @Test
  void infinibandHasNoRoceVersion() throws IOException {
    new SysfsTree(sys).addCard(0, "InfiniBand", 0);
    assertThat(labels())
        .containsEntry("rankwire.dev/rdma.link-layer", "infiniband")
        .containsEntry("rankwire.dev/rdma.roce-version", null);
  }

  @Test
  void areAllRemovedFromANodeWithoutRails() {
    assertThat(labels().values()).hasSize(7).containsOnlyNulls();
  }

  @Test
  void promiseOnlyWhatEveryDeviceHasConfirmed() throws IOException {
    var tree = new SysfsTree(sys);
    tree.addSoftRoce(0);
    tree.addSoftRoce(1);
    answers.put("rxe0", new Known(5000, false, true));
    assertThat(labels())
        .containsEntry("rankwire.dev/rdma.max-queue-pairs", "1000")
        .containsEntry("rankwire.dev/rdma.shared-receive-queue", "false")
        .containsEntry("rankwire.dev/rdma.atomics", "true");

    answers.put("rxe1", new Unknown("no provider"));
    assertThat(labels())
        .containsEntry("rankwire.dev/rdma.rails", "2")
        .containsEntry("rankwire.dev/rdma.max-queue-pairs", null)
        .containsEntry("rankwire.dev/rdma.atomics", null);
  }

  private Map<String, String> labels() {
    List<Rail> rails = new ArrayList<>();
    for (RdmaDevice device : new Sysfs(sys).devices()) {
      Capabilities answer = answers.getOrDefault(device.name(), new Known(1000, true, true));
      device.activePorts().forEach(port -> rails.add(new Rail(port, answer)));
    }
    return NodeLabels.of(rails);
  }
}

package dev.rankwire.deviceplugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeLabelsTest {
  @TempDir Path sys;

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
    assertThat(labels().values()).hasSize(4).containsOnlyNulls();
  }

  private Map<String, String> labels() {
    return NodeLabels.of(
        new Sysfs(sys)
            .devices().stream().flatMap(device -> device.activePorts().stream()).toList());
  }
}

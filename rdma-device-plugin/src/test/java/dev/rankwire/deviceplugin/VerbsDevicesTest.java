package dev.rankwire.deviceplugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rankwire.deviceplugin.Capabilities.Known;
import dev.rankwire.deviceplugin.Capabilities.Unknown;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerbsDevicesTest {
  @Test
  void withNoDeviceFileOrNoLibraryADeviceIsKnownFromSysfsAlone(@TempDir Path folder)
      throws Exception {
    new SysfsTree(folder).addSoftRoce(0);
    List<RdmaDevice> devices = new Sysfs(folder).devices();
    var verbs = new VerbsDevices(folder, folder);

    assertThat(verbs.capabilitiesOf(devices).get("rxe0"))
        .isInstanceOf(Unknown.class)
        .asString()
        .contains("uverbs0", "devicePlugin.queryDevices");
    Files.createFile(folder.resolve("uverbs0"));
    assertThat(verbs.capabilitiesOf(devices).get("rxe0"))
        .isInstanceOf(Unknown.class)
        .asString()
        .contains("does not load", folder.toString());
    assertThat(verbs.awaitEvents(Duration.ofMillis(1))).isFalse();
  }

  @Nested
  @Tag("softroce")
  class OnSoftRoce {
    private final VerbsDevices verbs = PluginMain.verbsDevices();

    @AfterEach
    void closeDevices() {
      verbs.capabilitiesOf(List.of());
    }

    @Test
    void answersAsTheSystemsToolDoes() throws Exception {
      var known = (Known) refresh().get("rxe0");

      assertThat(shell("ibv_devinfo -v -d rxe0"))
          .containsPattern("max_qp:\\s+" + known.queuePairs() + "\n")
          .containsPattern("max_srq:\\s+[1-9]")
          .contains("ATOMIC_HCA");
      assertThat(known).isEqualTo(new Known(known.queuePairs(), true, true));
    }

    @Test
    void aPortsChangeEndsTheWaitAndARemovedDeviceIsLetGo() throws Exception {
      shell(
          "ip link add extra up type veth peer name far && ip link set far up"
              + " && rdma link add rxe9 type rxe netdev extra");
      assertThat(refresh().get("rxe9")).isInstanceOf(Known.class);
      await().atMost(Duration.ofMinutes(1)).until(() -> !verbs.awaitEvents(Duration.ofSeconds(3)));

      shell("ip link set extra down");
      assertThat(verbs.awaitEvents(Duration.ofMinutes(1))).isTrue();

      Process removal = new ProcessBuilder("rdma", "link", "delete", "rxe9").start();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !refresh().containsKey("rxe9") && !removal.isAlive());
      shell("ip link delete extra");
    }

    private Map<String, Capabilities> refresh() {
      return verbs.capabilitiesOf(new Sysfs(Path.of("/sys")).devices());
    }

    private static String shell(String script) throws IOException, InterruptedException {
      Process process = new ProcessBuilder("sh", "-c", script).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output;
    }
  }
}

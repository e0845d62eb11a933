package dev.rankwire.runtime.transport.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DoctorTest {
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();

  @Test
  @Tag("softroce")
  void showsEachPortItsGidItsLimitsAndATransfer() {
    assertThat(run(Map.of())).isZero();
    assertThat(report.toString(UTF_8))
        .containsSubsequence(
            "rxe0:1 (preferred)",
            "Chosen:      GID 1 (RoCE v2, 192.0.2.1)",
            "MTU 4096",
            "messages of 8 MiB",
            "ok, 256 KiB read and compared",
            "rxe1:1",
            "ok, 256 KiB read and compared",
            "RDMA works here.");
  }

  @Test
  void failsWithoutTheDevice() {
    assertThat(run(Map.of("RANKWIRE_VERBS_DEVICES", "absent"))).isEqualTo(1);
    assertThat(report.toString(UTF_8)).contains("Problem:", "RDMA does not work here.");
  }

  @Test
  void namesABadSetting() {
    assertThat(run(Map.of("RANKWIRE_VERBS_MTU", "1500"))).isEqualTo(1);
    assertThat(report.toString(UTF_8)).contains("RANKWIRE_VERBS_MTU is \"1500\"");
  }

  private int run(Map<String, String> environment) {
    return Doctor.run(environment, new PrintStream(report, true, UTF_8));
  }
}

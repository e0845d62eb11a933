package dev.rankwire.runtime.transport.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Opcode;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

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
            "ok: write, read, send, atomics, datagrams",
            "rxe1:1",
            "ok: write, read, send, atomics, datagrams",
            "RDMA works here.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MLX5 | write, read, send, atomics, datagrams",
        "NO_SHARED_QUEUE | write, read, send, datagrams",
        "IGNORES_INLINE | write, read, send"
      })
  void triesEveryOperationThatTheCardHas(Profile profile, String operations) {
    try (ModelFabric fabric = new ModelFabric(profile, 1, 1, 1)) {
      fabric.newProcess(0).run(() -> assertThat(run(Map.of())).isZero());
    }
    assertThat(report.toString(UTF_8)).contains("ok: " + operations + "\n");
  }

  @ParameterizedTest
  @EnumSource
  void failsIfAnyOperationDoes(Opcode operation) {
    try (ModelFabric fabric = new ModelFabric(Profile.MLX5, 1, 2, 1)) {
      fabric.node(0).card(1).fail(operation);
      fabric.newProcess(0).run(() -> assertThat(run(Map.of())).isEqualTo(1));
    }
    String label = operation.name().toLowerCase(Locale.ROOT).replace('_', '-');
    assertThat(report.toString(UTF_8))
        .containsSubsequence("ok: ", "mlx5_1:1", "the loopback probe failed: " + label + ": ");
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

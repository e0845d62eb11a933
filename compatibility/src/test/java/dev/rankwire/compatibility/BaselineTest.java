package dev.rankwire.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BaselineTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void nothingThatWasReleasedIsBroken(Surface surface) throws IOException {
    assertThat(Baseline.OF_CHECKOUT.fileOf(surface)).isNotEmptyFile();
    assertThat(Baseline.OF_CHECKOUT.breaks(surface))
        .as("see docs/reference/compatibility.md")
        .isEmpty();
  }

  /** The last release is made to differ from the checkout, which has then broken it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JAVA_API        | Finalize()V          | Finish()V           | mpi.MPI.Finish: METHOD_REMOVED
          MPIJOB          | ' ranksPerPod {'     | ' slots {'          | v1/spec/slots: is gone
          KUBEFLOW_MPIJOB | ' slotsPerWorker {'  | ' slots {'          | v2beta1/spec/slots: is gone
          CHART_VALUES    | "default":"INFO"     | "default":"WARN"    | operator/logLevel: default was "WARN"
          COMMAND         | ' --follow {'        | ' --stream {'       | rankwire/logs/--stream: is gone
          COMMAND         | ' -np 3 {'           | ' -c 3 {'           | rankwire/mpiexec/-c 3: is gone
          COMMAND         | "ranks":[3,1]        | "ranks":[3,3]       | rankwire/mpiexec/-n 3: sets was
          COMMAND         | millis {"is":100}    | millis {"is":50}    | bench/defaults/millis: is was 50
          COMMAND         | ' --markdown {'      | ' --html {'         | rankwire/info/--html: is gone
          COMMAND         | --bind-to core       | --pin-to core       | mpiexec/--pin-to core: is gone
          COMMAND         | ' l3cache {'         | ' l4cache {'        | bindings/l4cache: is gone
          SETTINGS        | allreduce:ring       | allreduce:star      | algorithms/allreduce:star: is gone
          SETTINGS        | RANKWIRE_LOCAL_RANK  | RANKWIRE_POD_RANK   | variables/RANKWIRE_POD_RANK: is gone
          SETTINGS        | RANKWIRE_WAIT        | RANKWIRE_IDLE       | settings/RANKWIRE_IDLE: is gone
          SETTINGS        | "maximum":86400      | "maximum":9999999   | TIMEOUT_SECONDS: maximum was 9999999
          SETTINGS        | "spin",              | "spin","nap",       | RANKWIRE_WAIT: enum was
          SETTINGS        | ' sleeps {'          | ' naps {'           | counters/naps: is gone
          """)
  void findsABreakOnEverySurface(Surface surface, String now, String once, String expected)
      throws IOException {
    Baseline baseline = new Baseline(folder);
    String recorded = Files.readString(Baseline.OF_CHECKOUT.fileOf(surface));
    Files.writeString(baseline.fileOf(surface), recorded.replace(now, once));

    assertThat(baseline.breaks(surface)).anyMatch(each -> each.contains(expected));
  }

  @Test
  void recordsAdditionsButNoBreak() throws IOException {
    Baseline baseline = new Baseline(folder);
    for (Surface surface : Surface.values()) {
      Files.writeString(baseline.fileOf(surface), "");
    }
    Files.writeString(baseline.fileOf(Surface.SETTINGS), "counters\n naps\n");

    assertThat(baseline.update()).containsExactly("settings.txt: counters/naps: is gone");
    assertThat(baseline.fileOf(Surface.COMMAND)).isEmptyFile();
    assertThat(baseline.fileOf(Surface.SETTINGS)).content().contains("naps");

    Files.writeString(baseline.fileOf(Surface.SETTINGS), "counters\n");

    assertThat(baseline.update()).isEmpty();
    assertThat(baseline.fileOf(Surface.COMMAND)).content().contains("--ranks-per-pod");
    assertThat(baseline.breaks(Surface.SETTINGS)).isEmpty();
  }
}

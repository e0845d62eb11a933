package dev.rankwire.crds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedCrdTest {
  private static final Path CHART_FILES =
      Path.of(System.getProperty("rankwire.checkout"), "charts/rankwire/files");

  @Test
  void theChartHoldsTheCrdOfTheModel(@TempDir Path scratch) throws IOException {
    assertInChart("mpijobs.json", GeneratedCrd.ofNativeJob(scratch));
  }

  @Test
  void theChartHoldsTheCrdOfKubeflowsModel(@TempDir Path scratch) throws IOException {
    assertInChart("kubeflow-mpijobs.json", GeneratedCrd.ofKubeflowJob(scratch));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpijobs.json", "kubeflow-mpijobs.json"})
  void theCrdFitsTheAnnotationOfAClientSideApply(String file) throws IOException {
    assertThat(Files.size(CHART_FILES.resolve(file))).isLessThan(256 * 1024);
  }

  private static void assertInChart(String file, String generated) throws IOException {
    Path fresh = Files.writeString(Path.of("target", file).toAbsolutePath(), generated);
    Path inChart = CHART_FILES.resolve(file);
    assertThat(Files.mismatch(fresh, inChart))
        .withFailMessage("The model has changed. Run: cp %s %s", fresh, inChart)
        .isEqualTo(-1);
  }
}

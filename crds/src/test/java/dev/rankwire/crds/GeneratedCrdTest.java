package dev.rankwire.crds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedCrdTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("rankwire.checkout"));
  private static final Path CHART_FILES = CHECKOUT.resolve("charts/rankwire/files");

  @Test
  void theChartHoldsTheCrdOfTheModel(@TempDir Path scratch) throws IOException {
    assertHolds(CHART_FILES.resolve("mpijobs.json"), GeneratedCrd.ofNativeJob(scratch));
  }

  @Test
  void theChartHoldsTheCrdOfKubeflowsModel(@TempDir Path scratch) throws IOException {
    assertHolds(CHART_FILES.resolve("kubeflow-mpijobs.json"), GeneratedCrd.ofKubeflowJob(scratch));
  }

  @Test
  void theManualHoldsTheFieldsOfTheCrd() throws IOException {
    JsonNode crd = new ObjectMapper().readTree(CHART_FILES.resolve("mpijobs.json").toFile());
    assertHolds(CHECKOUT.resolve("docs/reference/mpijob-fields.md"), FieldReference.of(crd));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpijobs.json", "kubeflow-mpijobs.json"})
  void theCrdFitsTheAnnotationOfAClientSideApply(String file) throws IOException {
    // The annotation holds the object as JSON with no indentation.
    ObjectMapper json = new ObjectMapper();
    assertThat(json.writeValueAsBytes(json.readTree(CHART_FILES.resolve(file).toFile())))
        .hasSizeLessThan(256 * 1024);
  }

  private static void assertHolds(Path kept, String generated) throws IOException {
    Path fresh =
        Files.writeString(
            Path.of("target").resolve(kept.getFileName()).toAbsolutePath(), generated);
    assertThat(Files.mismatch(fresh, kept))
        .withFailMessage("The model has changed. Run: cp %s %s", fresh, kept)
        .isEqualTo(-1);
  }
}

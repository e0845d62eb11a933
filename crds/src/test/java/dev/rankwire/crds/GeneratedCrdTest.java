package dev.rankwire.crds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedCrdTest {
  private static final Path IN_CHART =
      Path.of(System.getProperty("rankwire.checkout"), "charts/rankwire/files/mpijobs.json");

  @Test
  void theChartHoldsTheCrdOfTheModel(@TempDir Path scratch) throws IOException {
    String generated = GeneratedCrd.text(scratch);
    Path fresh = Files.writeString(Path.of("target", "mpijobs.json").toAbsolutePath(), generated);

    assertThat(Files.mismatch(fresh, IN_CHART))
        .withFailMessage("The model has changed. Run: cp %s %s", fresh, IN_CHART)
        .isEqualTo(-1);
  }

  @Test
  void theCrdFitsTheAnnotationOfAClientSideApply() throws IOException {
    assertThat(Files.size(IN_CHART)).isLessThan(256 * 1024);
  }
}

package dev.rankwire.benchmarks.plots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.xml.sax.InputSource;

class PlotsTest {
  private static final String IMAGE = "![Title](plots/a.svg)\n";
  private static final String SWEEP = IMAGE + "| | 1 B |\n| --- | ---: |\n";

  @Test
  void theCommittedPlotsAreThoseOfTheTables() throws IOException {
    Path docs = Path.of(System.getProperty("rankwire.checkout"), "docs", "reference");
    Map<String, String> plots = Plots.of(Files.readString(docs.resolve("performance.md")));

    assertThat(plots).isNotEmpty();
    plots.forEach(
        (name, svg) ->
            assertThat(docs.resolve(name))
                .as("run bin/plots to redraw")
                .usingCharset(UTF_8)
                .hasContent(svg));
    try (Stream<Path> files = Files.list(docs.resolve("plots"))) {
      assertThat(files.map(file -> "plots/" + file.getFileName()).filter(f -> f.endsWith(".svg")))
          .as("the page shows every plot")
          .containsExactlyInAnyOrderElementsOf(plots.keySet());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1.00, 1 or less",
    "1.01, 'Over 1, up to 1.5'",
    "1.50, 'Over 1, up to 1.5'",
    "1.51, Over 1.5"
  })
  void aRatioHasTheColourOfItsBand(String ratio, String band) throws XPathExpressionException {
    String svg = draw(SWEEP + "| bcast | " + ratio + " |");

    assertThat(fillBehind(svg, ratio)).startsWith("#").isEqualTo(fillBehind(svg, band));
  }

  @Test
  void aLabelStaysText() throws XPathExpressionException {
    String svg = draw(SWEEP + "| <b>&'%s\\| | 1 |");

    assertThat(find(svg, "//*[starts-with(text(), '<b>')]")).isEqualTo("<b>&'%s|");
  }

  @Test
  void aPageSavedOnWindowsGivesTheSamePlot() {
    String page = SWEEP + "| bcast | 1 |\n";

    assertThat(draw("\uFEFF" + page.replace("\n", "\r\n"))).isEqualTo(draw(page));
  }

  static Stream<Arguments> malformedPages() {
    return Stream.of(
        arguments(IMAGE, "line 1: no table follows"),
        arguments("![Title](plots/../a.svg)", "line 1: write a plot as"),
        arguments(IMAGE + "## Next\n| | 1 B |\n| - | - |\n| a | 1 |", "line 1: no table follows"),
        arguments("![Other](plots/b.svg)\n" + SWEEP + "| a | 1 |", "line 1: no table follows"),
        arguments(SWEEP, "line 2: a table needs"),
        arguments(IMAGE + "| | 1 B |\n| a | 1 |\n| b | 1 |", "line 2: a table needs"),
        arguments(IMAGE + "| a | b |\n| - | - |\n| c | 1 |", "line 2: the header must"),
        arguments(SWEEP + "| a | 1 | 2 |", "line 4: the row has 3 cells, but its header has 2"),
        arguments(SWEEP + "| a | NaN |", "line 4: column 2 has 'NaN'"),
        arguments(SWEEP + "| a | 0.00 |", "line 4: column 2 has '0.00'"),
        arguments((SWEEP + "| a | 1 |\n").repeat(2), "line 5: an earlier image"));
  }

  @ParameterizedTest
  @MethodSource("malformedPages")
  void anErrorNamesTheLineAndTheCause(String page, String error) {
    assertThatThrownBy(() -> Plots.of(page)).hasMessageStartingWith(error);
  }

  @Test
  void plotsAreWrittenOnlyIfAllCanBeDrawn(@TempDir Path folder) throws IOException {
    String sound = SWEEP + "| bcast | 1 |\n";
    Path page = Files.writeString(folder.resolve("page.md"), sound);
    Plots.redraw(page);
    Files.writeString(page, SWEEP + "| bcast | 2 |\n![No table](plots/b.svg)");

    assertThatThrownBy(() -> Plots.redraw(page)).isInstanceOf(PageException.class);
    assertThat(folder.resolve("plots/a.svg")).hasContent(draw(sound));
  }

  private static String draw(String page) {
    return Plots.of(page).get("plots/a.svg");
  }

  private static String fillBehind(String svg, String text) throws XPathExpressionException {
    return find(svg, "//*[text()='" + text + "']/preceding-sibling::*[1]/@fill");
  }

  private static String find(String svg, String path) throws XPathExpressionException {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(path, new InputSource(new StringReader(svg)));
  }
}

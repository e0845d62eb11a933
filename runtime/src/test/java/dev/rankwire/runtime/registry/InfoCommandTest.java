package dev.rankwire.runtime.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InfoCommandTest {
  private static String info(int status, Map<String, String> environment, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    assertThat(
            InfoCommand.run(
                List.of(arguments),
                environment,
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8)))
        .isEqualTo(status);
    assertThat((status == 0 ? err : out).size()).isZero();
    return (status == 0 ? out : err).toString(UTF_8);
  }

  @Test
  void listsEveryVariable() {
    String listing = info(0, Map.of());
    ToolSetting.all()
        .forEach(control -> assertThat(listing).contains("  " + control.label() + " = "));
    for (Counter counter : Counter.values()) {
      assertThat(listing).contains("  " + counter.label() + "  (");
    }
  }

  @Test
  void aWordNarrowsTheListAndTheEnvironmentGivesTheValues() {
    assertThat(info(0, Map.of("RANKWIRE_EAGER_LIMIT", "4KiB"), "RANKWIRE_EAGER_LIMIT"))
        .contains("eager_limit = 4096  (RANKWIRE_EAGER_LIMIT is set; writable at any time")
        .doesNotContain("eager_sends");
    assertThat(info(0, Map.of(), "progress")).contains("wait_nanos").doesNotContain("verbs");
  }

  @Test
  void printsTheManualsPage() {
    assertThat(info(0, Map.of(), "--markdown")).isEqualTo(SettingsPage.text());
  }

  @Test
  void namesWhatIsWrong() {
    assertThat(info(1, Map.of(), "nonsense")).contains("\"nonsense\"");
    assertThat(info(1, Map.of("RANKWIRE_WAIT", "long"))).contains("RANKWIRE_WAIT", "one of auto");
    assertThat(info(2, Map.of(), "--json")).startsWith("usage:");
  }
}

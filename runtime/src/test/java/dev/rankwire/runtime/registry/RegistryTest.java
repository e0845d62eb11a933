package dev.rankwire.runtime.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryTest {
  @ParameterizedTest
  @CsvSource({"4096,4096", "64KiB,65536", "' 2 m ',2097152", "1Gi,1073741824", "'',1073741824"})
  void sizesAreReadAsPeopleWriteThem(String text, long bytes) {
    assertThat(new Registry(Map.of("RANKWIRE_EAGER_LIMIT", text)).number(Setting.EAGER_LIMIT))
        .isEqualTo(bytes);
  }

  @Test
  void aListIgnoresCaseAndSpaces() {
    Registry registry = new Registry(Map.of("RANKWIRE_TRANSPORTS", "TCP, shm"));
    assertThat(registry.lists(Setting.TRANSPORTS, "tcp")).isTrue();
    assertThat(registry.lists(Setting.TRANSPORTS, "verbs")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "RANKWIRE_TRANSPORTS,udp,'shm, verbs, tcp'",
    "RANKWIRE_EAGER_LIMIT,-1,a size",
    "RANKWIRE_EAGER_LIMIT,99999999999999999G,a size",
    "RANKWIRE_PROGRESS_THREAD,maybe,true or false",
    "RANKWIRE_CONNECT_TIMEOUT_SECONDS,0,from 1 to"
  })
  void aBadValueNamesItsVariableAndWhatIsAccepted(String variable, String value, String accepted) {
    assertThatThrownBy(() -> new Registry(Map.of(variable, value)))
        .hasMessageContainingAll(variable, value, accepted);
  }

  /** After a change to the settings, copy the file that the failure names over the page. */
  @Test
  void theManualListsEverySettingAndCounter() throws IOException {
    String page = SettingsPage.text();
    Path checkout = Path.of(System.getProperty("rankwire.checkout"));
    Path generated = Files.writeString(checkout.resolve("runtime/target/settings.md"), page);
    assertThat(checkout.resolve("docs/reference/settings.md"))
        .as("a copy of %s", generated)
        .hasContent(page);
  }
}

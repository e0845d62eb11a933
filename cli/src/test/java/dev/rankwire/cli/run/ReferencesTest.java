package dev.rankwire.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferencesTest {
  @ParameterizedTest
  @CsvSource({"$(A)-$(A),$1-$1", "$$(A),$(A)", "$(B),$(B)", "$A $(A,$A $(A", "$$$(A),$$1"})
  void expandsAsTheKubeletDoes(String text, String expanded) {
    assertThat(References.expand(text, Map.of("A", "$1"))).isEqualTo(expanded);
  }
}

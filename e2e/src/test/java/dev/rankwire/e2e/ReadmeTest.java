package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReadmeTest {
  @Test
  void everyCommandIsRunBySomeTest() {
    assertThat(Readme.commands())
        .hasSameElementsAs(
            Stream.of(
                    Readme.AROUND_THE_TESTS,
                    Readme.ON_THIS_MACHINE.keySet(),
                    Readme.ON_THE_CLUSTER.keySet())
                .flatMap(Collection::stream)
                .toList());
  }

  static List<String> localCommands() {
    return Readme.commandsAmong(Readme.ON_THIS_MACHINE);
  }

  @ParameterizedTest
  @MethodSource("localCommands")
  @Timeout(900) // The first may have to build the distribution.
  void aCommandForThisMachinePrintsItsResult(String command) {
    assertThat(Readme.paste(command)).contains(Readme.ON_THIS_MACHINE.get(command));
  }
}

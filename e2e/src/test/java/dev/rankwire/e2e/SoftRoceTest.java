package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("softroce")
class SoftRoceTest {
  @Test
  void heatOverVerbsGivesTheSameResultAndSendsPackets() {
    String script =
        """
        sent() { awk '{ sum += $1 } END { print sum }' /sys/class/infiniband/*/ports/1/hw_counters/sent_pkts; }
        sent
        bin/rankwire mpiexec -n 3 "$@"
        sent
        """;
    List<String> lines =
        Command.of("bin/softroce", "sh", "-ec", script, "sh")
            .with(Examples.SMALL_HEAT.split(" "))
            .env("RANKWIRE_TRANSPORTS", "verbs")
            .run()
            .orThrow()
            .lines()
            .toList();

    assertThat(lines).hasSize(3).element(1).isEqualTo(Examples.SMALL_HEAT_RESULT);
    long halosSent = 40 * 4;
    assertThat(Long.parseLong(lines.getLast()) - Long.parseLong(lines.getFirst()))
        .isGreaterThanOrEqualTo(halosSent);
  }

  @Test
  void theDistributionsLibraryComesFirstAndTheSystemsServesWhatItCannot() {
    String script =
        """
        bin/rankwire doctor
        echo WITHOUT
        mount --bind /dev/null cli/target/distribution/lib/verbs/librxe-rdmav*.so
        bin/rankwire doctor
        """;
    String output = Command.of("bin/softroce", "sh", "-ec", script).run().orThrow();

    int split = output.indexOf("WITHOUT");
    assertThat(output.substring(0, split)).contains("/lib/verbs").doesNotContain("the system");
    assertThat(output.substring(split)).contains("libibverbs from the system", "RDMA works here");
  }

  @Test
  void theGuestPassesOnSettingsStreamsAndStatus() {
    Result result =
        Command.of("bin/softroce", "sh", "-c", "echo \"$RANKWIRE_WORDS\"; pwd >&2; exit 7")
            .env("RANKWIRE_WORDS", "it's  $HOME")
            .run();

    assertThat(result.status()).as(result.output()).isEqualTo(7);
    assertThat(result.stdout()).isEqualTo("it's  $HOME\n");
    assertThat(result.stderr()).endsWith(Command.CHECKOUT + "\n");
  }
}

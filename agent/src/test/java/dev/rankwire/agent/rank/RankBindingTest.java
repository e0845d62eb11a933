package dev.rankwire.agent.rank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.cpu.Binding;
import dev.rankwire.agent.cpu.Machine;
import dev.rankwire.agent.process.Command;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.JobShape;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankBindingTest {
  /** The rank is the first of two in the second of two pods, on a machine of two sockets. */
  @ParameterizedTest
  @CsvSource({
    // setting, requested millicores, cpuset, pods on the machine, the rank's CPUs, warnings
    "'',   8000, 0-7, 1, 0-3, 0",
    "'',   4000, 0-7, 1, '',  0",
    "auto, '',   0-7, 1, '',  0",
    "none, 8000, 0-7, 1, '',  0",
    "core, '',   0-7, 1, 0-3, 0",
    "core, '',   0-7, 2, 4-5, 0",
    "core, '',   0-2, 2, '',  1"
  })
  void bindsByDefaultOnlyWhereThePodOwnsItsCpus(
      String setting,
      String requested,
      String cpuset,
      int podsOnMachine,
      String expected,
      int warningCount,
      @TempDir Path root)
      throws IOException {
    Machine.of("2 2 2 8 1").writeTo(root);
    Map<String, String> environment =
        Map.of(Binding.VARIABLE, setting, AgentContract.REQUESTED_MILLICORES, requested);
    PodPlan plan =
        new PodPlan(
            new AttemptId("job", 1),
            new JobShape(2, 2),
            1,
            "127.0.0.1",
            List.of(new PodPlan.Program(new Command(List.of("true"), environment, null), 2)),
            Duration.ZERO,
            podsOnMachine,
            false);
    List<String> warnings = new ArrayList<>();
    RankBinding binding = new RankBinding(plan, Machine.cpus(cpuset), root.toFile(), warnings::add);

    assertThat(Machine.listOf(binding.cpusOf(new RankIdentity(2, 4, 0, 2, 0, false))))
        .isEqualTo(expected);
    assertThat(binding.cpusOf(new RankIdentity(5, 6, 5, 6, 2, true)).isEmpty()).isTrue();
    assertThat(warnings).hasSize(warningCount);
  }
}

package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.cpu.Cpu;
import dev.rankwire.agent.cpu.Topology;
import dev.rankwire.os.Affinity;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BindTest {
  private static final String SHOW_CPUS = "sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status";

  @RegisterExtension final Workspace work = new Workspace();

  @Test
  void ranksKeepAllCpusUnlessTheyAreBoundAndThenDivideThem() throws Exception {
    List<Integer> all = Affinity.get().stream().boxed().toList();
    List<String> unbound = work.mpiexec(2, SHOW_CPUS).expectStatus(0).output().lines().toList();
    assertThat(unbound).hasSize(2).allMatch(list -> cpusIn(list).equals(all));

    // A machine of one core has nothing to divide.
    long cores =
        Topology.read(new File("/"), Affinity.get()).stream().map(Cpu::core).distinct().count();
    String ranks = Long.toString(Math.min(2, cores));
    Launch bound =
        work.rankwire("mpiexec", "-n", ranks, "--bind-to", "core", "sh", "-c", SHOW_CPUS);
    assertThat(bound.expectStatus(0).output().lines().flatMap(list -> cpusIn(list).stream()))
        .doesNotHaveDuplicates()
        .isNotEmpty()
        .isSubsetOf(all);
  }

  @Test
  void aBadSettingIsNamedAndNoRankStarts() throws Exception {
    Launch job = work.mpiexec(2, Map.of("RANKWIRE_BIND", "cores"), List.of("echo", "started"));
    assertThat(job.expectStatus(2).errors()).contains("RANKWIRE_BIND is \"cores\", but must be");
    assertThat(job.output()).isEmpty();
  }

  private static List<Integer> cpusIn(String list) {
    return Stream.of(list.split(",", -1))
        .map(range -> range.split("-", -1))
        .flatMap(
            ends ->
                IntStream.rangeClosed(
                        Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .boxed())
        .toList();
  }
}

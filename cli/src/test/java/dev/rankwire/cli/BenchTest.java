package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BenchTest {
  private static final int BENCHMARKS = 16;

  @RegisterExtension final Workspace work = new Workspace();

  @Test
  void runsEveryBenchmarkAndWritesTheTableTheCsvAndThePlot() throws Exception {
    Launch bench =
        work.shell(
                "\"$RANKWIRE\" bench -n 3 --min-size 32K --max-size=64KiB --millis 1"
                    + " --csv 'my results.csv' --plot plot.svg")
            .expectStatus(0);
    assertThat(bench.output()).contains("3 ranks, direct buffers", "[16/16] fetch-and-op");
    List<String> rows = Files.readAllLines(work.file("my results.csv"));
    assertThat(rows.getFirst()).isEqualTo("benchmark,ranks,buffers,bytes,value,unit");
    // The barrier and the atomic addition have one size.
    assertThat(rows.subList(1, rows.size()))
        .hasSize(2 * BENCHMARKS - 2)
        .allMatch(row -> row.matches("[a-z-]+,3,direct,(0|8|32768|65536),[0-9.]+,[^,]+"));
    var plot =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(work.file("plot.svg").toFile());
    assertThat(plot.getElementsByTagName("polyline").getLength()).isEqualTo(BENCHMARKS);
    assertThat(plot.getElementsByTagName("circle").getLength()).isEqualTo(rows.size() - 1);
  }

  @Test
  void asAJobsCommandItUsesTheJobsRanks() throws Exception {
    Launch bench =
        work.shell(
                "RANKWIRE_TRANSPORTS=tcp \"$RANKWIRE\" mpiexec -n 2 rankwire bench -n 5 --arrays"
                    + " --max-size 1 --millis 1 --csv - bibandwidth put")
            .expectStatus(0);
    assertThat(bench.output())
        .matches("benchmark,.*\nbibandwidth,2,array,1,[0-9.]+,MB/s\nput,2,array,1,[0-9.]+,us\n");
  }

  @Test
  void aBadWordIsNamedOnce() throws Exception {
    assertThat(work.rankwire("bench", "latncy").expectStatus(2).errors())
        .isEqualTo("rankwire: there is no benchmark \"latncy\". See rankwire bench --help.\n");
  }
}

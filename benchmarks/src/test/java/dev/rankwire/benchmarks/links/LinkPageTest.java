package dev.rankwire.benchmarks.links;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinkPageTest {
  private static final List<String> PORTS = List.of("mlx5_0:1", "mlx5_1:1");

  /** Four nodes of two ports, whose links are alike but for {@code change}. */
  private static LinkPage page(UnaryOperator<LinkResult> change) {
    List<LinkResult> links = new ArrayList<>();
    for (int from = 0; from < 4; from++) {
      for (int to = 0; to < 4; to++) {
        for (String port : from == to ? List.<String>of() : PORTS) {
          LinkResult link = change.apply(new LinkResult(from, port, to, 2 + to, 95 - to, ""));
          links.add(LinkResult.decode(link.encode()));
        }
      }
    }
    return new LinkPage(
        IntStream.range(0, 4).mapToObj(n -> new Node("n" + n, PORTS, "fine")).toList(), links);
  }

  @Test
  void linksThatDifferALittleAreSound() {
    LinkPage page = page(link -> link);

    assertThat(page.faults()).isEmpty();
    assertThat(page.markdown())
        .contains("24 of 24 links", "| n0 mlx5_1:1 | n3 | 5.00 | 92.000 | ok |");
  }

  @Test
  void namesThePortBehindSeveralSlowLinks() {
    LinkPage page =
        page(
            link ->
                link.port().equals("mlx5_1:1") && (link.from() == 2 || link.to() == 2)
                    ? new LinkResult(link.from(), link.port(), link.to(), 2, 47, "")
                    : link);

    assertThat(page.faults()).hasSize(7).filteredOn(line -> line.contains("every")).hasSize(1);
    assertThat(page.faults().getFirst()).startsWith("n2 mlx5_1:1 is slow or broken");
  }

  @Test
  void namesABrokenLinkAndALateOne() {
    LinkPage page =
        page(
            link ->
                switch (link.from() + " " + link.port() + " " + link.to()) {
                  case "0 mlx5_0:1 1" -> new LinkResult(0, link.port(), 1, 0, 0, "no\n\troute");
                  case "3 mlx5_0:1 1" -> new LinkResult(3, link.port(), 1, 40, 95, "");
                  default -> link;
                });

    assertThat(page.faults())
        .containsExactly(
            "n0 mlx5_0:1 to n1 is broken: no  route",
            "n3 mlx5_0:1 to n1 is slow: 40.00 us and 95.000 Gbit/s");
  }

  @Test
  void namesNodesThatLackPorts() {
    List<Node> nodes =
        List.of(
            new Node("a", PORTS, ""),
            new Node("b", PORTS.subList(0, 1), ""),
            Node.decode(new Node("<c>", List.of(), "```\nx").encode()));
    var page = new LinkPage(nodes, List.of());

    assertThat(page.faults())
        .containsExactly(
            "b has only mlx5_0:1, where another node has 2 ports", "<c> has no usable port");
    assertThat(page.markdown()).contains("## \\<c>\n\n    ```\n    x\n");
  }

  @Test
  void everyTwoRanksMeetOnce() {
    for (int size = 2; size < 12; size++) {
      var schedule = new RoundRobin(size);
      for (int rank = 0; rank < size; rank++) {
        List<Integer> met = new ArrayList<>(size % 2 == 0 ? List.of(rank) : List.of());
        for (int round = 0; round < schedule.rounds(); round++) {
          met.add(schedule.partner(rank, round));
          assertThat(schedule.partner(met.getLast(), round)).isEqualTo(rank);
        }
        assertThat(met)
            .containsExactlyInAnyOrderElementsOf(IntStream.range(0, size).boxed().toList());
      }
    }
  }
}

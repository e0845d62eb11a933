package dev.rankwire.benchmarks.links;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Judges each link against the median of all, and writes the page. */
final class LinkPage {
  /** A link that has trained to half its width or speed is below this share. */
  private static final double MIN_SHARE_OF_BANDWIDTH = 0.6;

  /** A path through more switches may well take twice as long. */
  private static final double MAX_FACTOR_OF_LATENCY = 3;

  private final List<Node> nodes;
  private final List<LinkResult> links;
  private final double usualMicros;
  private final double usualGbps;

  /** {@code nodes} is in the order of the ranks. */
  LinkPage(List<Node> nodes, List<LinkResult> links) {
    this.nodes = nodes;
    this.links =
        links.stream()
            .sorted(
                Comparator.comparingInt(LinkResult::from)
                    .thenComparing(LinkResult::port)
                    .thenComparingInt(LinkResult::to))
            .toList();
    List<LinkResult> working = links.stream().filter(LinkResult::works).toList();
    double[] micros = working.stream().mapToDouble(LinkResult::micros).sorted().toArray();
    double[] gbps = working.stream().mapToDouble(LinkResult::gbps).sorted().toArray();
    // Of two middle values, the better one.
    usualMicros = working.isEmpty() ? 0 : micros[(micros.length - 1) / 2];
    usualGbps = working.isEmpty() ? 0 : gbps[gbps.length / 2];
  }

  /** One line for each, those that explain several links first. */
  List<String> faults() {
    List<String> faults = new ArrayList<>();
    int mostPorts = nodes.stream().mapToInt(node -> node.ports().size()).max().orElse(0);
    for (Node node : nodes) {
      if (node.ports().isEmpty()) {
        faults.add(node.name() + " has no usable port");
      } else if (node.ports().size() < mostPorts) {
        faults.add(
            format(
                "%s has only %s, where another node has %d ports",
                node.name(), String.join(", ", node.ports()), mostPorts));
      }
    }
    Map<String, List<LinkResult>> byPort =
        links.stream()
            .collect(Collectors.groupingBy(this::port, TreeMap::new, Collectors.toList()));
    byPort.forEach(
        (port, own) -> {
          if (own.size() > 1 && own.stream().noneMatch(this::isSound)) {
            faults.add(port + " is slow or broken to every other node: check that port first");
          }
        });
    for (LinkResult link : links) {
      String name = port(link) + " to " + nodes.get(link.to()).name();
      if (!link.works()) {
        faults.add(name + " is broken: " + link.failure());
      } else if (!isSound(link)) {
        faults.add(format("%s is slow: %s", name, figures(link.micros(), link.gbps())));
      }
    }
    return faults;
  }

  String markdown() {
    var page = new StringBuilder("# RDMA links\n\n");
    List<String> faults = faults();
    page.append(
        format(
            "%d of %d links between %d nodes are sound. The median is %s.\n\n",
            links.stream().filter(this::isSound).count(),
            links.size(),
            nodes.size(),
            figures(usualMicros, usualGbps)));
    if (!faults.isEmpty()) {
      page.append(
              "## Faults\n\nIn a link's message, rank 0 is the first node and rank 1 the second.\n\n")
          .append(verbatim(String.join("\n", faults)));
    }
    page.append("## Links\n\n| From | To | Latency, us | Gbit/s | Verdict |\n");
    page.append("| --- | --- | ---: | ---: | --- |\n");
    for (LinkResult link : links) {
      page.append(format("| %s | %s | ", cell(port(link)), cell(nodes.get(link.to()).name())));
      page.append(
          link.works()
              ? format(
                  "%.2f | %.3f | %s |\n", link.micros(), link.gbps(), isSound(link) ? "ok" : "slow")
              : "| | broken |\n");
    }
    for (Node node : nodes) {
      page.append("\n## ").append(cell(node.name())).append("\n\n").append(verbatim(node.doctor()));
    }
    return page.toString();
  }

  private boolean isSound(LinkResult link) {
    return link.works()
        && link.gbps() >= MIN_SHARE_OF_BANDWIDTH * usualGbps
        && link.micros() <= MAX_FACTOR_OF_LATENCY * usualMicros;
  }

  private String port(LinkResult link) {
    return nodes.get(link.from()).name() + " " + link.port();
  }

  private static String figures(double micros, double gbps) {
    return format("%.2f us and %.3f Gbit/s", micros, gbps);
  }

  private static String verbatim(String text) {
    return text.indent(4) + "\n";
  }

  private static String cell(String text) {
    return text.replaceAll("[\\\\|<\\[*`&]", "\\\\$0");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is a library's.
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}

package dev.rankwire.agent.profile;

import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.pmi.protocol.RankProfile.Sum;
import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The whole page.
 *
 * @param span what time the figures cover, as in "from Init to Finalize"
 * @param ranks those of the job's {@code size} that gave a profile; at least one
 */
record ProfilePage(String title, String span, int size, Collection<RankProfile> ranks) {
  private static final String HEAD =
      """
      <!doctype html>
      <html lang=en>
      <meta charset=utf-8>
      <meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name=viewport content="width=device-width">
      <title>Profile of {}</title>
      <style>
      :root { color-scheme: light dark; --faint: #8882; --ink: light-dark(#0b5fa5, #6db6f2) }
      body { font: 14px/1.45 system-ui, sans-serif; max-width: 68em; margin: 2em auto; padding: 0 1em }
      h1 { font-size: 1.4em; overflow-wrap: anywhere }
      h2 { font-size: 1.1em; margin: 1.8em 0 .5em }
      table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
      th, td { text-align: right; padding: .2em .6em; white-space: nowrap }
      th { border-bottom: 1px solid #888 }
      .name { text-align: left; white-space: normal; overflow-wrap: anywhere }
      .wide { width: 100% }
      .bar { display: flex; height: 1.1em; min-width: 1px }
      .note { color: light-dark(#555, #aaa) }
      .legend span { margin-right: 1em; white-space: nowrap }
      .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(26em, 1fr)); gap: 0 3em }
      i { display: inline-block; width: .8em; height: .8em; margin-right: .4em }
      i.ramp { width: 10em; margin: 0; background: linear-gradient(90deg, var(--faint), var(--ink)) }
      svg { max-width: 32em }
      rect { fill: var(--ink); shape-rendering: crispEdges }
      rect.none { fill: var(--faint) }
      text { fill: currentColor; text-anchor: middle; dominant-baseline: middle }
      .idle { background: var(--faint) }
      .c0 { background: #0072b2 } .c1 { background: #e69f00 } .c2 { background: #009e73 }
      .c3 { background: #d55e00 } .c4 { background: #56b4e9 } .c5 { background: #cc79a7 }
      .c6 { background: #d9c93a } .c7 { background: #777 }
      </style>
      <h1>Profile of {}</h1>
      """;

  static <K extends Comparable<K>> SortedMap<K, Sum> total(
      Collection<RankProfile> ranks, Function<RankProfile, Map<K, Sum>> part) {
    SortedMap<K, Sum> total = new TreeMap<>();
    ranks.forEach(rank -> part.apply(rank).forEach((key, sum) -> total.merge(key, sum, Sum::plus)));
    return total;
  }

  String render() {
    TimeCharts time = new TimeCharts(size, ranks);
    TrafficCharts traffic = new TrafficCharts(size, ranks);
    Html html = new Html().add(HEAD, title, title);
    html.add(
        "<p id=summary>{} {} for {} {}, {} of it in MPI, and sent {} in {} messages.</p>",
        Amounts.count(size),
        size == 1 ? "rank ran" : "ranks ran",
        Amounts.time((double) ranks.stream().mapToLong(RankProfile::nanos).max().orElse(0)),
        span,
        Amounts.share(
            (double) time.nanosInMpi(),
            (double) ranks.stream().mapToLong(RankProfile::nanos).sum()),
        Amounts.bytes(traffic.sent().total()),
        Amounts.count(traffic.sent().count()));
    if (ranks.size() < size) {
      html.add(
          "<p><strong>Only {} of the {} ranks gave a profile, and the figures are theirs alone.</strong></p>",
          ranks.size(),
          size);
    }
    time.drawRanks(html);
    time.drawCalls(html);
    time.drawSites(html);
    html.add("\n<div class=pair><section>");
    traffic.drawHeatMap(html);
    html.add("</section><section>");
    traffic.drawSizes(html);
    return html.add("</section></div>\n").toString();
  }
}

package dev.rankwire.agent.profile;

import static java.util.Objects.requireNonNull;

import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.pmi.protocol.RankProfile.Sum;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Where the time went: by rank, by call, and by line of the program. */
final class TimeCharts {
  /** The style sheet has a colour for each, and one for all other calls. */
  private static final int COLOURS = 7;

  private static final int MAX_BARS = 128;
  private static final int MAX_SITES = 20;

  private final int size;
  private final Collection<RankProfile> ranks;
  private final Map<String, Sum> calls;
  private final List<String> byTime;

  TimeCharts(int size, Collection<RankProfile> ranks) {
    this.size = size;
    this.ranks = ranks;
    calls = ProfilePage.total(ranks, RankProfile::calls);
    byTime = largestFirst(calls);
  }

  long nanosInMpi() {
    return calls.values().stream().mapToLong(Sum::total).sum();
  }

  void drawRanks(Html html) {
    html.add("<h2>Time in MPI by rank</h2><p class=legend>");
    byTime.stream()
        .limit(COLOURS)
        .forEach(call -> html.add("<span><i class=c{}></i>{}</span> ", colourOf(call), call));
    if (byTime.size() > COLOURS) {
      html.add("<span><i class=c{}></i>other calls</span> ", COLOURS);
    }
    html.add("<span><i class=idle></i>outside MPI</span></p><table id=ranks class=bars>");
    html.add("<tr><th>Rank<th class=wide><th>In MPI<th>Share");
    Bands bands = Bands.atMost(MAX_BARS, size);
    long longest =
        ranks.stream()
            .mapToLong(rank -> Math.max(rank.nanos(), inMpi(rank.calls())))
            .max()
            .orElse(0);
    ranks.stream()
        .collect(
            Collectors.groupingBy(rank -> bands.of(rank.rank()), TreeMap::new, Collectors.toList()))
        .forEach((band, members) -> drawBar(html, bands.label(band), members, longest));
    html.add(
        "</table><p class=note>The rank with the least time in MPI is often the one that the others wait for.");
    html.add(bands.width() > 1 ? " Each bar is the mean of its ranks.</p>" : "</p>");
  }

  void drawCalls(Html html) {
    html.add("<h2>Time in MPI by call</h2><table id=calls>");
    html.add(
        "<tr><th class=name>Call<th>Calls<th>Time, all ranks<th>Share<th>Mean call<th>Least in a rank<th>Most in a rank");
    for (String call : byTime) {
      Sum sum = requireNonNull(calls.get(call));
      ToLongFunction<RankProfile> time = rank -> rank.calls().getOrDefault(call, Sum.ZERO).total();
      RankProfile least = Collections.min(ranks, Comparator.comparingLong(time));
      RankProfile most = Collections.max(ranks, Comparator.comparingLong(time));
      html.add(
          "\n<tr><td class=name><i class=c{}></i>{}<td>{}<td>{}<td>{}<td>{}<td>{} (rank {})<td>{} (rank {})",
          colourOf(call),
          call,
          Amounts.count(sum.count()),
          Amounts.time((double) sum.total()),
          Amounts.share((double) sum.total(), (double) nanosInMpi()),
          Amounts.time((double) sum.total() / Math.max(1, sum.count())),
          Amounts.time((double) time.applyAsLong(least)),
          least.rank(),
          Amounts.time((double) time.applyAsLong(most)),
          most.rank());
    }
    html.add("</table>");
  }

  void drawSites(Html html) {
    Map<String, Sum> sites = ProfilePage.total(ranks, RankProfile::slowCalls);
    if (sites.isEmpty()) {
      return;
    }
    html.add(
        "<h2>Calls that took {} or more, by line</h2>",
        Amounts.time((double) RankProfile.SLOW_NANOS));
    html.add("<table id=sites><tr><th class=name>Call<th>Calls<th>Time, all ranks");
    for (String site : largestFirst(sites).stream().limit(MAX_SITES).toList()) {
      Sum sum = requireNonNull(sites.get(site));
      html.add(
          "\n<tr><td class=name>{}<td>{}<td>{}",
          site,
          Amounts.count(sum.count()),
          Amounts.time((double) sum.total()));
    }
    html.add("</table>");
  }

  private void drawBar(Html html, String label, List<RankProfile> members, long longest) {
    Map<String, Sum> own = ProfilePage.total(members, RankProfile::calls);
    double inMpi = (double) inMpi(own);
    double whole = (double) members.stream().mapToLong(RankProfile::nanos).sum();
    double length = Math.max(whole, inMpi);
    html.add(
        "\n<tr><td>{}<td class=wide><div class='bar idle' style='width:{}%'>",
        label, Amounts.percent(length / members.size(), (double) longest));
    for (String call : byTime) {
      double nanos = (double) own.getOrDefault(call, Sum.ZERO).total();
      if (nanos > 0) {
        html.add(
            "<b class=c{} style='width:{}%' title='{}: {}'></b>",
            colourOf(call),
            Amounts.percent(nanos, length),
            call,
            Amounts.time(nanos / members.size()));
      }
    }
    html.add(
        "</div><td>{}<td>{}", Amounts.time(inMpi / members.size()), Amounts.share(inMpi, whole));
  }

  private int colourOf(String call) {
    return Math.min(COLOURS, byTime.indexOf(call));
  }

  private static long inMpi(Map<String, Sum> calls) {
    return calls.values().stream().mapToLong(Sum::total).sum();
  }

  private static List<String> largestFirst(Map<String, Sum> sums) {
    return sums.entrySet().stream()
        .sorted(Comparator.comparingLong(each -> -each.getValue().total()))
        .map(Map.Entry::getKey)
        .toList();
  }
}

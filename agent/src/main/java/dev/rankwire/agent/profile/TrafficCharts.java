package dev.rankwire.agent.profile;

import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.pmi.protocol.RankProfile.Sum;
import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What was sent: between which ranks, and in what sizes. */
final class TrafficCharts {
  private static final int MAX_CELLS_ACROSS = 64;
  private static final int MAX_LABELS = 16;

  /** In the drawing's own units. */
  private static final double SIDE = 480;

  private static final double MARGIN = 64;

  private final Collection<RankProfile> ranks;
  private final Bands bands;
  private final SortedMap<Integer, Sum> sizes;

  TrafficCharts(int size, Collection<RankProfile> ranks) {
    this.ranks = ranks;
    bands = Bands.atMost(MAX_CELLS_ACROSS, size);
    sizes = ProfilePage.total(ranks, RankProfile::sizes);
  }

  Sum sent() {
    return sizes.values().stream().reduce(Sum.ZERO, Sum::plus);
  }

  void drawHeatMap(Html html) {
    int across = bands.count();
    Map<Integer, Sum> cells = new TreeMap<>();
    for (RankProfile rank : ranks) {
      rank.sent()
          .forEach(
              (peer, sum) ->
                  cells.merge(bands.of(rank.rank()) * across + bands.of(peer), sum, Sum::plus));
    }
    long most = cells.values().stream().mapToLong(Sum::total).max().orElse(0);
    html.add("<h2>Traffic between ranks</h2>");
    html.add(
        "<svg id=traffic viewBox='0 0 {} {}' role=img aria-label='Bytes by sender and receiver'>",
        MARGIN + SIDE,
        MARGIN + SIDE);
    html.add("<rect class=none x={} y={} width={} height={} />", MARGIN, MARGIN, SIDE, SIDE);
    double cell = SIDE / across;
    cells.forEach(
        (index, sum) ->
            html.add(
                "\n<rect x={} y={} width={} height={} opacity={}><title>{} to {}: {} in {} messages</title></rect>",
                MARGIN + cell * (index % across),
                MARGIN + cell * Math.floorDiv(index, across),
                cell,
                cell,
                0.12 + 0.88 * Math.sqrt(Amounts.percent((double) sum.total(), (double) most) / 100),
                bands.label(index / across),
                bands.label(index % across),
                Amounts.bytes(sum.total()),
                Amounts.count(sum.count())));
    drawAxes(html, cell);
    html.add("</svg><p class=legend>0 <i class=ramp></i> {}</p>", Amounts.bytes(most));
    html.add(
        "<p class=note>Collectives count as the messages that they really send. Point at a cell for its figures.</p>");
  }

  void drawSizes(Html html) {
    html.add(
        "<h2>Message sizes</h2><table id=sizes class=bars><tr><th>Size<th class=wide><th>Messages<th>Bytes");
    long most = sizes.values().stream().mapToLong(Sum::count).max().orElse(0);
    sizes.forEach(
        (bits, sum) ->
            html.add(
                "\n<tr><td>{}<td class=wide><div class='bar c0' style='width:{}%'></div><td>{}<td>{}",
                bits == 0
                    ? "empty"
                    : Amounts.bytes(1L << (bits - 1)) + " to under " + Amounts.bytes(1L << bits),
                Amounts.percent((double) sum.count(), (double) most),
                Amounts.count(sum.count()),
                Amounts.bytes(sum.total())));
    html.add("</table>");
  }

  private void drawAxes(Html html, double cell) {
    double middle = MARGIN + SIDE / 2;
    html.add("<text x={} y=24>receiver</text>", middle);
    html.add("<text transform='translate(16 {}) rotate(-90)'>sender</text>", middle);
    for (int band = 0; band < bands.count(); band += Math.ceilDiv(bands.count(), MAX_LABELS)) {
      double at = MARGIN + cell * (band + 0.5);
      int rank = band * bands.width();
      html.add(
          "<text x={} y={}>{}</text><text x={} y={}>{}</text>",
          at,
          MARGIN - 12,
          rank,
          MARGIN - 20,
          at,
          rank);
    }
  }
}

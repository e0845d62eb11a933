package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.RankUsage;
import dev.rankwire.agent.inspect.RankUsage.Mpi;
import dev.rankwire.cli.text.Table;
import dev.rankwire.cli.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What {@code rankwire top} prints for one measurement. */
final class UsageTable {
  /** One rank, and the name of its pod. */
  record Row(String pod, RankUsage usage) {}

  private static final int MAX_UNGROUPED = 16;

  /** Percentage points. The share of time in MPI is sampled, with an error of up to 5. */
  private static final int ALIKE = 20;

  private static final int STRAGGLER_GAP = 30;

  /** Below this, amounts are too small for their ratio to matter. */
  private static final long FEW_BYTES = 1 << 20;

  private final List<Row> rows;

  UsageTable(List<Row> rows) {
    this.rows = rows.stream().sorted(Comparator.comparingInt(row -> row.usage.rank())).toList();
  }

  String render(boolean everyRank) {
    Table table =
        new Table().row(List.of("RANKS", "POD", "CPU", "MEMORY", "IN MPI", "SENT/S", "RECEIVED/S"));
    boolean grouped = !everyRank && rows.size() > MAX_UNGROUPED;
    (grouped ? groups() : rows.stream().map(List::of).toList())
        .forEach(group -> table.row(cellsOf(group)));
    return table.render() + stragglers() + silentRanks();
  }

  private List<List<Row>> groups() {
    List<List<Row>> groups = new ArrayList<>();
    for (Row row : rows) {
      groups.stream()
          .filter(group -> areAlike(group.getFirst().usage, row.usage))
          .findFirst()
          .ifPresentOrElse(
              group -> group.add(row), () -> groups.add(new ArrayList<>(List.of(row))));
    }
    return groups;
  }

  private static boolean areAlike(RankUsage one, RankUsage other) {
    Mpi first = one.mpi();
    Mpi second = other.mpi();
    boolean alikeInMpi =
        (first == null || second == null)
            ? Objects.equals(first, second)
            : Math.abs(first.percent() - second.percent()) <= ALIKE
                && areAlike(first.sent(), second.sent())
                && areAlike(first.received(), second.received());
    return alikeInMpi
        && Math.abs(one.cpuPercent() - other.cpuPercent()) <= Math.max(ALIKE, one.cpuPercent() / 5)
        && areAlike(one.residentBytes(), other.residentBytes());
  }

  private static boolean areAlike(long bytes, long other) {
    return Math.max(bytes, other) <= Math.min(bytes, other) * 3 / 2 + FEW_BYTES;
  }

  private static List<String> cellsOf(List<Row> group) {
    List<Mpi> mpi = mpiOf(group);
    return List.of(
        Words.ranges(ranksOf(group)),
        podsOf(group),
        mean(group, row -> row.usage.cpuPercent()) + "%",
        Words.bytes(mean(group, row -> row.usage.residentBytes())),
        mpi.isEmpty() ? "-" : mean(mpi, Mpi::percent) + "%",
        mpi.isEmpty() ? "-" : Words.bytes(mean(mpi, Mpi::sent)),
        mpi.isEmpty() ? "-" : Words.bytes(mean(mpi, Mpi::received)));
  }

  /** A rank that is waited for spends far less time in MPI than most do. */
  private String stragglers() {
    int[] shares = mpiOf(rows).stream().mapToInt(Mpi::percent).sorted().toArray();
    int median = shares.length == 0 ? 0 : shares[shares.length / 2];
    List<Row> late =
        rows.stream()
            .filter(
                row -> {
                  Mpi mpi = row.usage.mpi();
                  return mpi != null && mpi.percent() <= median - STRAGGLER_GAP;
                })
            .toList();
    if (late.isEmpty()) {
      return "";
    }
    return "%s: %s (%s), with %s%% of the time in MPI where the median is %s%%.\n"
        .formatted(
            late.size() == 1 ? "Straggler" : "Stragglers",
            Words.ranks(ranksOf(late)),
            podsOf(late),
            mean(mpiOf(late), Mpi::percent),
            median);
  }

  private String silentRanks() {
    List<Row> silent = rows.stream().filter(row -> row.usage.mpi() == null).toList();
    return silent.isEmpty()
        ? ""
        : "No time in MPI or traffic for "
            + Words.ranks(ranksOf(silent))
            + ": only Java ranks report those, between Init and Finalize, unless they are paused.\n";
  }

  private static List<Mpi> mpiOf(List<Row> group) {
    return group.stream().flatMap(row -> Stream.ofNullable(row.usage.mpi())).toList();
  }

  private static List<Integer> ranksOf(List<Row> group) {
    return group.stream().map(row -> row.usage.rank()).toList();
  }

  private static String podsOf(List<Row> group) {
    long pods = group.stream().map(Row::pod).distinct().count();
    return pods == 1 ? group.getFirst().pod : pods + " pods";
  }

  private static <T> long mean(List<T> all, ToLongFunction<T> figure) {
    return Math.round(all.stream().mapToLong(figure).average().orElseThrow());
  }
}

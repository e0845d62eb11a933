package dev.rankwire.cli.cluster;

import dev.rankwire.cli.cluster.SelectionWatch.Member;
import dev.rankwire.cli.text.Table;
import dev.rankwire.crds.Phase;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What has become of several jobs. */
public record Outcomes(List<Member> members) {
  /** An annotation with the values of a sweep's job, as in {@code SIZE=8 SEED=2}. */
  public static final String SWEEP_VALUES = "rankwire.dev/sweep-values";

  public boolean allOver() {
    return members.stream().allMatch(Member::isOver);
  }

  public boolean allSucceeded() {
    return members.stream().allMatch(Outcomes::succeeded);
  }

  /** A job that was deleted before it had finished has not succeeded either. */
  public boolean anyFailed() {
    return members.stream().anyMatch(member -> member.isOver() && !succeeded(member));
  }

  /** As in {@code 1 failed, 2 running}. */
  public String counts() {
    return members.stream()
        .collect(Collectors.groupingBy(Outcomes::phaseOf, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(each -> each.getValue() + " " + each.getKey().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(", "));
  }

  /** A line for each job. */
  public String render() {
    boolean anyValues = members.stream().anyMatch(member -> !valuesOf(member).isEmpty());
    Table table = new Table();
    for (Member member : members) {
      JobView view = member.view();
      table.row(
          anyValues
              ? List.of(view.name(), phaseOf(member), valuesOf(member), view.message())
              : List.of(view.name(), phaseOf(member), view.message()));
    }
    return table.render();
  }

  private static boolean succeeded(Member member) {
    return member.view().hasFinished() && member.view().phase() == Phase.Succeeded;
  }

  /** Just after a rerun, the status still has the last run's phase. */
  private static String phaseOf(Member member) {
    JobView view = member.view();
    if (view.hasFinished()) {
      return view.phase().name();
    }
    return member.deleted() ? "Deleted" : (view.isObserved() ? view.phase() : Phase.Pending).name();
  }

  private static String valuesOf(Member member) {
    return member.view().resource().getMetadata().getAnnotations().getOrDefault(SWEEP_VALUES, "");
  }
}

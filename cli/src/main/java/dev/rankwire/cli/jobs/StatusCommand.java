package dev.rankwire.cli.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.cli.cluster.AttemptHistory;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.OutputOption;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.text.Table;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.MpiJobStatus;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rankwire status}. */
@Command(
    name = "status",
    description = "Shows a job's ranks by pod and node, its transports and its attempts.")
public final class StatusCommand extends ClusterCommand {
  private static final int MAX_EVENTS = 12;

  @Parameters(paramLabel = "JOB", description = "The job's name.")
  String name = "";

  @Mixin OutputOption output = new OutputOption();

  @Override
  protected int run() {
    JobView view = jobs().view(name);
    if (output.wantsObjects()) {
      output.print(view.resource());
      return ExitCode.OK;
    }
    Instant now = Instant.now();
    System.out.print(summary(view, now).render());
    if (!view.pods().isEmpty()) {
      System.out.print("\n" + placement(view).render());
    }
    List<EndedAttempt> ended = new AttemptHistory(view).all();
    if (!ended.isEmpty()) {
      System.out.print("\n" + attempts(ended, now).render());
    }
    List<Event> events = jobs().eventsOf(view.job());
    if (!events.isEmpty()) {
      System.out.print("\n" + history(events, now).render());
    }
    return ExitCode.OK;
  }

  private static Table summary(JobView view, Instant now) {
    Table table =
        new Table()
            .row(List.of("Job:", view.job().getMetadata().getNamespace() + "/" + view.name()))
            .row(List.of("Phase:", view.phase()))
            .row(List.of("Message:", view.message()))
            .row(
                List.of("Ranks:", view.rankCount() + " in " + Words.count(view.podCount(), "pod")));
    if (!view.transports().isEmpty()) {
      table.row(List.of("Transports:", String.join(", ", view.transports())));
    }
    view.runTime(now).ifPresent(time -> table.row(List.of("Time:", Words.duration(time))));
    MpiJobStatus status = view.status();
    AttemptStatus attempt = status.attempt();
    if (attempt != null) {
      table.row(
          List.of(
              "Attempt:",
              status.restarts() == 0
                  ? attempt.number()
                  : "%d; this run has restarted after %s and %s"
                      .formatted(
                          attempt.number(),
                          Words.count(status.restarts() - status.disruptions(), "failure"),
                          Words.count(status.disruptions(), "disruption"))));
    }
    if (status.failure() != null) {
      table.row(List.of("Last failure:", status.failure().message()));
    }
    view.warnings().forEach(warning -> table.row(List.of("Warning:", warning)));
    return table;
  }

  private Table placement(JobView view) {
    int columns = output.isWide() ? 5 : 4;
    Table table = new Table();
    table.row(
        List.of(view.placesRanks() ? "RANKS" : "SLOTS", "POD", "NODE", "STATE", "IP")
            .subList(0, columns));
    for (RankPod pod : view.pods()) {
      table.row(
          List.of(
                  Words.ranges(pod.ranks()),
                  pod.name(),
                  requireNonNullElse(pod.node(), "-"),
                  pod.state(),
                  requireNonNullElse(pod.pod().getStatus().getPodIP(), "-"))
              .subList(0, columns));
    }
    return table;
  }

  private static Table attempts(List<EndedAttempt> all, Instant now) {
    Table table = new Table().row(List.of("ATTEMPT", "ENDED", "LOGS", "REASON", "MESSAGE"));
    for (EndedAttempt ended : all) {
      table.row(
          List.of(
              ended.number(),
              Words.age(ended.endTime(), now) + " ago",
              ended.logsKept() ? "kept" : "gone",
              ended.reason(),
              ended.message()));
    }
    return table;
  }

  private Table history(List<Event> events, Instant now) {
    Table table = new Table().row(List.of("AGE", "EVENT", "MESSAGE"));
    int skipped = output.isWide() ? 0 : Math.max(0, events.size() - MAX_EVENTS);
    for (Event event : events.subList(skipped, events.size())) {
      table.row(
          List.of(
              Words.age(event.getMetadata().getCreationTimestamp(), now),
              requireNonNullElse(event.getReason(), "-"),
              requireNonNullElse(event.getMessage(), "")));
    }
    return table;
  }
}

package dev.rankwire.cli.jobs;

import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.OutputOption;
import dev.rankwire.cli.text.Table;
import dev.rankwire.cli.text.Words;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rankwire list}. */
@Command(name = "list", description = "Lists the jobs of a namespace.")
public final class ListCommand extends ClusterCommand {
  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Lists those of every namespace.")
  boolean everywhere;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "Lists only those with these labels, as in team=ocean.")
  String selector = "";

  @Option(names = "--no-headers", description = "Leaves out the heading.")
  boolean noHeading;

  @Mixin OutputOption output = new OutputOption();

  @Override
  protected int run() {
    List<HasMetadata> found = jobs().list(everywhere, selector);
    if (output.wantsObjects()) {
      output.printList(found);
    } else if (found.isEmpty()) {
      Words.remark("no jobs found" + (everywhere ? "" : " in the namespace " + jobs().namespace()));
    } else {
      Table table = new Table();
      if (!noHeading) {
        table.row(
            shown(
                List.of(
                    "NAMESPACE NAME PHASE PODS RANKS TRANSPORTS RESTARTS TIME AGE MESSAGE"
                        .split(" "))));
      }
      found.forEach(job -> table.row(shown(cellsOf(JobView.of(job, List.of())))));
      System.out.print(table.render());
    }
    return ExitCode.OK;
  }

  private static List<?> cellsOf(JobView view) {
    Instant now = Instant.now();
    return List.of(
        view.job().getMetadata().getNamespace(),
        view.name(),
        view.phase(),
        view.podCount(),
        view.rankCount(),
        view.transports().isEmpty() ? "-" : String.join(",", view.transports()),
        view.status().restarts(),
        view.runTime(now).map(Words::duration).orElse("-"),
        Words.age(view.job().getMetadata().getCreationTimestamp(), now),
        view.message());
  }

  private List<?> shown(List<?> cells) {
    return cells.subList(everywhere ? 0 : 1, cells.size() - (output.isWide() ? 0 : 1));
  }
}

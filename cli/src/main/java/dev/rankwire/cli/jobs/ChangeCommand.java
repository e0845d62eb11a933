package dev.rankwire.cli.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.DryRunOption;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.OutputOption;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Changes each of the named jobs. One that cannot be changed does not stop the rest. */
abstract class ChangeCommand extends ClusterCommand {
  @Parameters(paramLabel = "JOB", arity = "0..*", description = "The jobs' names.")
  List<String> names = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "In place of names: the jobs with these labels, as in team=ocean.")
  @Nullable String selector;

  @Option(names = "--all", description = "In place of names: every job in the namespace.")
  boolean all;

  @Mixin DryRunOption dryRun = new DryRunOption();
  @Mixin OutputOption output = new OutputOption();

  private final List<HasMetadata> reported = new ArrayList<>();

  abstract void change(String name);

  /** Whether the command's own options narrow the choice, and so can make one alone. */
  boolean hasFilter() {
    return false;
  }

  boolean passesFilter(HasMetadata job) {
    return true;
  }

  @Override
  protected final int run() {
    List<String> chosen = chosenNames();
    Jobs jobs = jobs();
    int status = ExitCode.OK;
    for (String name : chosen) {
      try {
        change(name);
      } catch (CommandException e) {
        Words.remark(String.valueOf(e.getMessage()));
        status = Math.max(status, e.status());
      } catch (KubernetesClientException e) {
        Words.remark(jobs.explain(e));
        status = Math.max(status, ExitCode.SOFTWARE);
      }
    }
    if (output.wantsObjects() && names.size() == 1) {
      reported.forEach(output::print);
    } else if (output.wantsObjects()) {
      output.printList(reported);
    }
    return status;
  }

  private List<String> chosenNames() {
    int ways = (names.isEmpty() ? 0 : 1) + (selector == null ? 0 : 1) + (all ? 1 : 0);
    if (ways > 1 || (ways == 0 && !hasFilter())) {
      throw CommandException.refused("choose the jobs in one way: by name, with -l, or with --all");
    } else if (!names.isEmpty()) {
      return names;
    }
    String labels = selector == null ? "" : Selection.requireLabels(selector);
    List<HasMetadata> found =
        jobs().list(false, labels).stream().filter(this::passesFilter).toList();
    if (found.isEmpty()) {
      Words.remark("no jobs found in the namespace " + jobs().namespace());
    }
    return found.stream().map(Jobs::titleOf).toList();
  }

  final void setSuspended(HasMetadata job, boolean suspended, String done) {
    set(job, job instanceof KubeflowJob ? "/spec/runPolicy" : "/spec", "suspend", suspended, done);
  }

  /** The UID in the patch keeps it from a newer job of the same name. */
  final void set(HasMetadata job, String parent, String field, Object value, String done) {
    KubernetesSerialization json = jobs().client().getKubernetesSerialization();
    Object base =
        dryRun.staysOnClient()
            ? job
            : Map.of("metadata", Map.of("uid", job.getMetadata().getUid()));
    ObjectNode tree = json.convertValue(base, ObjectNode.class);
    tree.withObject(parent).set(field, json.convertValue(value, JsonNode.class));
    if (dryRun.staysOnClient()) {
      report(json.convertValue(tree, job.getClass()), done);
    } else {
      PatchContext context = PatchContext.of(PatchType.JSON_MERGE);
      context.setDryRun(dryRun.isOn() ? List.of("All") : null);
      report(jobs().client().resource(job).patch(context, tree.toString()), done);
    }
  }

  final void report(HasMetadata job, String done) {
    if (output.wantsObjects()) {
      reported.add(job);
    } else {
      System.out.println(Jobs.titleOf(job) + " " + done + dryRun.suffix());
    }
  }

  /** A finished job would take the edit and ignore it, which is not what the user meant. */
  final HasMetadata unfinished(String name) {
    JobView view = JobView.of(jobs().get(name), List.of());
    if (view.hasFinished()) {
      throw CommandException.failed(
          "%s has finished (%s). To run it again: rankwire rerun %s%s"
              .formatted(view.name(), view.phase(), view.name(), clusterOptions().asTyped()));
    }
    return view.resource();
  }
}

package dev.rankwire.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.pmi.protocol.RankEnvironment;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;

/** Runs a job again, with one rank waiting for a debugger. */
final class DebugRerun {
  private DebugRerun() {}

  static void start(Jobs jobs, JobView view, int rank) {
    if (view.resource() instanceof KubeflowJob) {
      throw CommandException.failed(
          "%s is of Kubeflow's kind, which runs once. Create it again with %s=%d in its launcher's env"
              .formatted(view.name(), RankEnvironment.DEBUG_RANK, rank));
    } else if (rank < 0 || rank >= view.rankCount()) {
      throw CommandException.refused(
          "%s has no rank %d: it has %s"
              .formatted(view.name(), rank, Words.count(view.rankCount(), "rank")));
    }
    jobs.requireRightToExec("a debugger");
    JsonNode spec =
        jobs.client()
            .getKubernetesSerialization()
            .convertValue(view.job().getSpec(), JsonNode.class);
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.withObject("/metadata").put("uid", view.job().getMetadata().getUid());
    patch
        .withObject("/spec")
        .put("runId", "debug-" + (view.job().getMetadata().getGeneration() + 1));
    for (String template : List.of("template", "leaderTemplate")) {
      JsonNode containers = spec.path(template).at("/spec/containers");
      if (containers.path(0) instanceof ObjectNode main) {
        ArrayNode variables = main.withArrayProperty("env");
        variables.removeIf(each -> each.path("name").asText().equals(RankEnvironment.DEBUG_RANK));
        variables
            .addObject()
            .put("name", RankEnvironment.DEBUG_RANK)
            .put("value", Integer.toString(rank));
        patch.withObject("/spec/" + template + "/spec").set("containers", containers);
      }
    }
    jobs.client()
        .resource(view.job())
        .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    Words.remark(
        "%s runs again, with %s=%d in its template"
            .formatted(view.name(), RankEnvironment.DEBUG_RANK, rank));
  }
}

package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Runs the manual's health check for Argo CD on real jobs, in Lua 5.1 with no library. */
@ClusterTest
record ArgoHealthTest(Cluster cluster, Sandbox sandbox) {
  private static final String KEY = "resource.customizations.health.rankwire.dev_MPIJob: |\n";

  @Test
  void followsAJobThroughItsPhases() throws IOException {
    TestJob job = new TestJob(cluster, sandbox, "job", "true").pod("schedulerName: nobody");
    job.apply().untilReason("Scheduling");
    assertThat(healthOf(sandbox.job("job"))).isEqualTo("Progressing: waiting for the scheduler");

    job.spec("suspend: true").apply().until(Phase.Suspended);
    assertThat(healthOf(sandbox.job("job"))).startsWith("Suspended");

    job.spec("suspend: false, activeDeadlineSeconds: 1").apply().until(Phase.Failed);
    assertThat(healthOf(sandbox.job("job"))).startsWith("Degraded: the job did not finish");

    new TestJob(cluster, sandbox, "good", "true").apply().until(Phase.Succeeded);
    GenericKubernetesResource good = sandbox.job("good");
    assertThat(healthOf(good)).startsWith("Healthy");

    good.getMetadata().setGeneration(2L);
    assertThat(healthOf(good)).as("just after an edit").startsWith("Progressing");
    good.getAdditionalProperties().remove("status");
    assertThat(healthOf(good)).startsWith("Progressing");
  }

  private String healthOf(GenericKubernetesResource job) throws IOException {
    String manual = Files.readString(Command.CHECKOUT.resolve("docs/guides/gitops.md"));
    assertThat(manual).contains(KEY);
    int start = manual.indexOf(KEY) + KEY.length();
    String program =
        """
        local check = setfenv(function() %s end, {obj = %s})
        io.write(check().status, ": ", check().message)
        """
            .formatted(
                manual.substring(start, manual.indexOf("```", start)),
                inLua(cluster.client().getKubernetesSerialization().convertValue(job, Map.class)));
    return Command.of("lua5.1", "-").stdin(program).run().orThrow();
  }

  private static String inLua(Object value) {
    return switch (value) {
      case null -> "nil";
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(field -> "[ " + inLua(field.getKey()) + " ] = " + inLua(field.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
      case List<?> list ->
          list.stream().map(ArgoHealthTest::inLua).collect(Collectors.joining(", ", "{", "}"));
      case String text -> "[==[" + text + "]==]";
      default -> value.toString();
    };
  }
}

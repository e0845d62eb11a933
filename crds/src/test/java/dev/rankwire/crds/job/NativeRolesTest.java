package dev.rankwire.crds.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.rankwire.crds.manifest.Manifest;
import dev.rankwire.crds.manifest.ManifestReader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeRolesTest {
  private static final String TEMPLATE =
      "template: {spec: {containers: [{name: a, args: [work]}]}}";
  private static final String LEADER =
      "leaderTemplate: {metadata: {labels: {team: own}}, spec: {containers: [{name: a, args: [lead]}]}}";

  private static Manifest read(String labels, String... spec) {
    String manifest =
        "apiVersion: rankwire.dev/v1\nkind: MPIJob\nmetadata: {name: j, labels: {%s}}\nspec: {%s}"
            .formatted(labels, String.join(", ", spec));
    return ManifestReader.read(manifest.getBytes(UTF_8), "job.yaml");
  }

  private static List<Role> roles(String labels, String... spec) {
    return JobDescription.of(read(labels, spec).onlyJob()).roles();
  }

  @Test
  void theLeaderIsOneOfThePods() {
    assertThat(roles("", "pods: 4, ranksPerPod: 2", TEMPLATE, LEADER))
        .extracting(Role::pods, Role::ranksPerPod, Role::commandLine)
        .containsExactly(tuple(1, 2, List.of("lead")), tuple(3, 2, List.of("work")));
    assertThat(roles("", TEMPLATE, LEADER))
        .extracting(Role::pods, Role::commandLine)
        .containsExactly(tuple(1, List.of("lead")));
  }

  @Test
  void aLeaderWithOnlyItsResourcesIsToldThatNothingIsMerged() {
    String partial =
        "leaderTemplate: {spec: {containers: [{name: a, resources: {limits: {memory: 8Gi}}}]}}";
    assertThatThrownBy(() -> read("", TEMPLATE, partial))
        .hasMessageContaining("spec.leaderTemplate replaces the whole template");
  }

  @Test
  void podsGetTheJobsLabelsUnlessTheirTemplateHasThem() {
    assertThat(roles("team: a, notfluxcd.io/x: b, volcano.sh: c", "pods: 2", TEMPLATE, LEADER))
        .extracting(role -> role.template().getMetadata().getLabels())
        .containsExactly(
            Map.of("team", "own", "notfluxcd.io/x", "b", "volcano.sh", "c"),
            Map.of("team", "a", "notfluxcd.io/x", "b", "volcano.sh", "c"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "app.kubernetes.io/instance",
        "app.kubernetes.io/managed-by",
        "argocd.argoproj.io/instance",
        "kustomize.toolkit.fluxcd.io/name",
        "applyset.kubernetes.io/part-of",
        "kueue.x-k8s.io/queue-name",
        "scheduling.x-k8s.io/pod-group",
        "volcano.sh/queue-name"
      })
  void butNoneThatAGitOpsToolOrAQueueWouldMisread(String label) {
    assertThat(roles("team: a, " + label + ": b", TEMPLATE).getFirst().template().getMetadata())
        .satisfies(pod -> assertThat(pod.getLabels()).containsOnlyKeys("team"));
  }

  @Test
  void aFieldOfAPodThatIsUnknownHereGetsAWarning() {
    Manifest manifest =
        read("", "template: {spec: {containers: [{name: a, args: [work], future: {x: 1}}]}}");

    assertThat(manifest.warnings())
        .singleElement()
        .asString()
        .startsWith("spec.template.spec.containers[0].future: is unknown");
    assertThatThrownBy(() -> read("", TEMPLATE, "future: 1"))
        .hasMessageContaining("spec.future: unknown field");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../other", "a?b=c", "two words", "..", "a%2Fb"})
  void aTemplatesLabelThatNoPodCouldHaveIsRefused(String value) {
    String leader = LEADER.replace("team: own", "kueue.x-k8s.io/queue-name: '" + value + "'");
    assertThatThrownBy(() -> roles("", TEMPLATE, leader))
        .hasMessageContaining(
            "spec.leaderTemplate.metadata.labels: the value of kueue.x-k8s.io/queue-name must");
  }
}

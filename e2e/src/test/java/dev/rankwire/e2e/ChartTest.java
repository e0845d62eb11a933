package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What the chart renders, and what its roles permit on a real API server. */
@ClusterTest
record ChartTest(Cluster cluster) {
  static final String OPERATOR = "--as=system:serviceaccount:rankwire-system:rankwire-operator";

  private Result render(String values) {
    return Cluster.command("helm")
        .with("template", "other", "charts/rankwire", "-n", "default", "--set-json", values)
        .with("--kube-version", cluster.client().getKubernetesVersion().getGitVersion())
        .run();
  }

  @Test
  void rendersTheSameBytesEveryTimeAndTheApiServerAcceptsEveryOption() {
    String values =
        "{\"operator\":{\"watchNamespace\":\"default\"},\"networkPolicy\":{\"enabled\":true},\"imagePullSecrets\":[\"registry\"],\"rdma\":{\"defaults\":{\"resources\":{\"rdma/hca\":2}}}}";
    String rendered = render(values).orThrow();

    assertThat(render(values).orThrow()).isEqualTo(rendered);
    assertThat(rendered)
        .contains("helm.sh/resource-policy: keep", "\\\"resources\\\":{\\\"rdma/hca\\\":2}");
    assertThat(
            Cluster.command("kubectl")
                .with("apply", "--dry-run=server", "-f", "-")
                .stdin(rendered)
                .run()
                .orThrow())
        .contains(
            "networkpolicy", "\nrole.rbac.authorization.k8s.io/rankwire-operator-jobs:default")
        .doesNotContain("clusterrole.rbac.authorization.k8s.io/rankwire-operator-jobs");
  }

  @Test
  void aDefaultPodRetentionReachesTheOperatorEvenIfItIsZero() {
    assertThat(render("{}").orThrow()).doesNotContain("POD_RETENTION");
    for (String seconds : List.of("0", "2592000")) {
      assertThat(render("{\"jobs\":{\"podRetentionSeconds\":" + seconds + "}}").orThrow())
          .containsPattern("POD_RETENTION_SECONDS\\s+value: \"" + seconds + "\"");
    }
  }

  @Test
  void defaultClaimTemplatesReplaceThePluginsResource() {
    assertThat(render("{}").orThrow()).contains("\\\"rankwire.dev/rdma\\\":1");
    assertThat(render("{\"rdma\":{\"defaults\":{\"resourceClaimTemplates\":[\"nic\"]}}}").orThrow())
        .contains("\\\"resourceClaimTemplates\\\":[\\\"nic\\\"]")
        .doesNotContain("\\\"rankwire.dev/rdma\\\":1");
  }

  @Test
  void refusesAMisspeltValue() {
    Result result = render("{\"operator\":{\"replica\":1}}");

    assertThat(result.status()).isNotZero();
    assertThat(result.stderr()).contains("replica");
  }

  @Test
  void theOperatorCanNeitherReadSecretsNorEditAJobsSpec() {
    assertThat(cluster.kubectl("auth", "can-i", "create", "pods", OPERATOR).stdout())
        .startsWith("yes");
    for (String request :
        List.of(
            "get secrets",
            "list secrets",
            "update mpijobs.rankwire.dev",
            "patch mpijobs.rankwire.dev",
            "update mpijobs.kubeflow.org",
            "patch mpijobs.kubeflow.org")) {
      assertThat(
              Cluster.command("kubectl")
                  .with("auth", "can-i", OPERATOR)
                  .with(request.split(" ", -1))
                  .run()
                  .stdout())
          .as(request)
          .startsWith("no");
    }
  }

  @Test
  void theStandardRolesCoverJobs() {
    for (String role : List.of("view", "edit", "admin")) {
      List<String> verbs =
          cluster.client().rbac().clusterRoles().withName(role).require().getRules().stream()
              .filter(rule -> rule.getResources().contains("mpijobs"))
              .flatMap(rule -> rule.getVerbs().stream())
              .toList();
      assertThat(verbs).contains("list");
      assertThat(verbs.contains("create")).isEqualTo(!role.equals("view"));
    }
  }
}

package dev.rankwire.e2e;

import static dev.rankwire.e2e.Replicas.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the chart lets the device plugin do. */
@ClusterTest
record DevicePluginRightsTest(Cluster cluster) {
  /** No job runs here, so no other test notices its labels or its plugin. */
  private static final String OWN = "node0";

  private static final String LABEL = "rankwire.dev/rdma.speed-gbps";
  private static final String SET_LABEL = "{'metadata':{'labels':{'" + LABEL + "':'1'}}}";

  private List<Pod> plugins() {
    return cluster
        .client()
        .pods()
        .inNamespace(SYSTEM)
        .withLabel("app.kubernetes.io/component", "rdma-device-plugin")
        .list()
        .getItems();
  }

  private Pod ownPlugin() {
    return plugins().stream()
        .filter(pod -> OWN.equals(pod.getSpec().getNodeName()))
        .findFirst()
        .orElseThrow();
  }

  /** A client with a new token of the plugin's service account. */
  private KubernetesClient asPlugin(String... binding) {
    Config admin = cluster.client().getConfiguration();
    Config config = Config.empty();
    config.setMasterUrl(admin.getMasterUrl());
    config.setCaCertData(admin.getCaCertData());
    config.setOauthToken(
        Cluster.command("kubectl")
            .with("create", "token", "rankwire-rdma-device-plugin", "-n", SYSTEM)
            .with(binding)
            .run()
            .orThrow()
            .strip());
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  /** A dry run passes through admission too, and would spare the cluster if that failed. */
  private static Node patch(KubernetesClient client, String node, String json, boolean dryRun) {
    Node named = new NodeBuilder().withNewMetadata().withName(node).endMetadata().build();
    PatchContext context = PatchContext.of(PatchType.JSON_MERGE);
    context.setDryRun(dryRun ? List.of("All") : null);
    return client.resource(named).patch(context, json.replace('\'', '"'));
  }

  private static void assertRefused(KubernetesClient client, String node, String json, String why) {
    assertThatThrownBy(() -> patch(client, node, json, true), json).hasMessageContaining(why);
  }

  @Test
  void itsTokenCanDoOnlyWhatThisVersionOfKubernetesCanConfine() {
    if (cluster.isAtLeast(30)) {
      assertChangesItsOwnLabelsOnItsOwnNodeAndNothingElse();
    } else {
      assertThat(ownPlugin().getSpec().getVolumes()).allMatch(it -> it.getProjected() == null);
      try (KubernetesClient plugin = asPlugin()) {
        assertRefused(plugin, OWN, SET_LABEL, "is forbidden");
      }
    }
  }

  private void assertChangesItsOwnLabelsOnItsOwnNodeAndNothingElse() {
    Pod pod = ownPlugin();
    // The kubelet asks for the pod's token in just this way.
    try (KubernetesClient plugin =
            asPlugin(
                "--bound-object-kind=Pod", "--bound-object-name=" + pod.getMetadata().getName());
        KubernetesClient unbound = asPlugin()) {
      assertRefused(plugin, "node1", SET_LABEL, "only the node that its pod runs on");
      assertRefused(unbound, OWN, SET_LABEL, "only the node that its pod runs on");
      for (String labels :
          List.of(
              "'team':'a'",
              "'rankwire.dev/job':'a'",
              "'kubernetes.io/os':'plan9'",
              "'kubernetes.io/os':null")) {
        assertRefused(plugin, OWN, "{'metadata':{'labels':{" + labels + "}}}", "only the labels");
      }
      for (String other :
          List.of(
              "{'spec':{'taints':[{'key':'a','effect':'NoExecute'}]}}",
              "{'spec':{'taints':null}}",
              "{'spec':{'unschedulable':true}}",
              "{'metadata':{'annotations':{'a':'b'}}}",
              "{'metadata':{'finalizers':['example.com/a']}}",
              "{'metadata':{'generateName':'a'}}")) {
        assertRefused(plugin, OWN, other, "nothing but labels");
      }
      assertThatThrownBy(() -> plugin.nodes().withName("node1").get())
          .hasMessageContaining("cannot get");

      assertThat(patch(plugin, OWN, SET_LABEL, false).getMetadata().getLabels())
          .containsEntry(LABEL, "1");
    }

    // The node has no device, so a new plugin removes that label, with the token in its own pod.
    cluster.client().resource(pod).delete();
    Cluster.await("the plugin to remove the label").until(() -> !ownLabels().containsKey(LABEL));
  }

  private Map<String, String> ownLabels() {
    return cluster.client().nodes().withName(OWN).require().getMetadata().getLabels();
  }

  @Test
  void whereNoPolicyCanConfineItItHasNeitherARoleNorAToken() {
    assertThat(renderedFor("1.29.15"))
        .contains("kind: DaemonSet", "automountServiceAccountToken: false")
        .doesNotContain(
            "ValidatingAdmissionPolicy", "rdma-device-plugin-labels", "RANKWIRE_NODE_NAME");
    assertThat(renderedFor("1.30.0-gke.1"))
        .contains("kind: ValidatingAdmissionPolicyBinding", "rdma-device-plugin-labels:");
  }

  private String renderedFor(String version) {
    return cluster.helm("template", "charts/rankwire", "--kube-version", version).orThrow();
  }

  @Test
  void aQuotaCoversItsPriorityClassAndAsksNothingOfOtherPods() {
    Cluster.await("the quota to count the plugin's pods, and not the operator's")
        .untilAsserted(
            () -> {
              ResourceQuota quota =
                  cluster
                      .client()
                      .resourceQuotas()
                      .inNamespace(SYSTEM)
                      .withName("rankwire-critical-pods")
                      .require();
              assertThat(quota.getStatus().getUsed().get("pods").getNumericalAmount().intValue())
                  .isEqualTo(plugins().size());
            });
    assertThat(
            cluster
                .kubectl("run", "plain", "--image=none", "-n", SYSTEM, "--dry-run=server")
                .orThrow())
        .contains("pod/plain created");
  }
}

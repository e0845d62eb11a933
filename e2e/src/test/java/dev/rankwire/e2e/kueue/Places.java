package dev.rankwire.e2e.kueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.e2e.Cluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Topology-aware scheduling: fills one worker after the other, in the order of the pods' index. */
final class Places {
  private static final String PREFIX = "kueue.x-k8s.io/";

  private Places() {}

  /** Kueue encodes the nodes more tightly, in a form that nothing of Rankwire's reads. */
  static void assign(KubernetesClient client, Workload workload, ArrayNode assignments) {
    List<String> places = new ArrayList<>();
    Map<String, BigDecimal> demand = Workload.demandOf(workload.spec().at("/podSets/0"));
    for (String worker : Cluster.WORKERS) {
      Map<String, Quantity> supply =
          client.nodes().withName(worker).require().getStatus().getAllocatable();
      int room =
          demand.entrySet().stream()
              .mapToInt(
                  it ->
                      supply
                          .get(it.getKey())
                          .getNumericalAmount()
                          .divideToIntegralValue(it.getValue())
                          .intValue())
              .min()
              .orElseThrow();
      places.addAll(Collections.nCopies(room, worker));
    }
    for (JsonNode assignment : assignments) {
      ArrayNode nodes = ((ObjectNode) assignment).putObject("topologyAssignment").putArray("nodes");
      while (nodes.size() < assignment.get("count").asInt()) {
        nodes.add(places.removeFirst());
      }
    }
  }

  /** A pod that Kueue could not place by its index stays gated here. */
  static void ungate(KubernetesClient client, Workload workload) {
    JsonNode assignments = workload.status().at("/admission/podSetAssignments");
    for (int set = 0; set < assignments.size(); set++) {
      JsonNode nodes = assignments.get(set).at("/topologyAssignment/nodes");
      if (nodes.isMissingNode()) {
        continue;
      }
      JsonNode request = workload.spec().get("podSets").get(set).path("topologyRequest");
      int before =
          set > 0 && request.has("podSetGroupName") ? assignments.at("/0/count").asInt() : 0;
      for (Pod pod :
          client
              .pods()
              .inNamespace(workload.namespace())
              .withLabel(PREFIX + "podset", assignments.get(set).get("name").asText())
              .list()
              .getItems()) {
        Map<String, String> annotations = pod.getMetadata().getAnnotations();
        String index =
            pod.getMetadata()
                .getLabels()
                .getOrDefault(request.path("podIndexLabel").asText(), "-1");
        int offset = Integer.parseInt(annotations.getOrDefault(PREFIX + "pod-index-offset", "0"));
        JsonNode node = nodes.path(Integer.parseInt(index) - offset - before);
        if (workload.name().equals(annotations.get(PREFIX + "workload"))
            && annotations.keySet().stream()
                .anyMatch(key -> key.matches(PREFIX + "podset-.*-topology"))
            && node.isTextual()
            && pod.getSpec()
                .getSchedulingGates()
                .remove(new PodSchedulingGate(PodWebhook.TOPOLOGY_GATE))) {
          pod.getSpec().getNodeSelector().put("kubernetes.io/hostname", node.asText());
          client.resource(pod).update();
        }
      }
    }
  }
}

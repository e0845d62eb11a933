package dev.rankwire.e2e.kueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Admits Workloads by priority and age, to ClusterQueues of one resource group and no cohort. */
final class SchedulingCycle {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final KubernetesClient client;
  private final Instant now;
  private final List<Workload> workloads;

  SchedulingCycle(KubernetesClient client, Instant now) {
    this.client = client;
    this.now = now;
    workloads =
        Workload.all(client).stream()
            .filter(workload -> !workload.is("Finished"))
            .sorted(
                Comparator.comparing(Workload::priority)
                    .reversed()
                    .thenComparing(workload -> workload.text("/metadata/creationTimestamp")))
            .toList();
  }

  void run() {
    workloads.forEach(workload -> Evictions.apply(workload, now));
    workloads.stream().filter(SchedulingCycle::waits).forEach(this::schedule);
    workloads.forEach(Workload::saveStatus);
    workloads.stream().filter(it -> it.is("Admitted")).forEach(it -> Places.ungate(client, it));
  }

  private static boolean waits(Workload workload) {
    return workload.spec().path("active").asBoolean(true)
        && !workload.is("QuotaReserved")
        && !workload.whyNot("QuotaReserved").equals("OnHold")
        && workload.whyNot("Requeued").isEmpty();
  }

  private void schedule(Workload workload) {
    String local = workload.spec().get("queueName").asText();
    String name =
        specOf(Kind.LocalQueue, workload.namespace(), local).path("clusterQueue").asText();
    if (name.isEmpty()) {
      workload.set(
          "QuotaReserved", false, "Inadmissible", "LocalQueue " + local + " doesn't exist");
      return;
    }
    JsonNode queue = specOf(Kind.ClusterQueue, "", name);
    List<Workload> holders =
        workloads.stream()
            .filter(it -> it.text("/status/admission/clusterQueue").equals(name))
            .toList();
    JsonNode last = workload.spec().get("podSets").get(workload.spec().get("podSets").size() - 1);
    int spare = last.get("count").asInt() - last.path("minCount").asInt(last.get("count").asInt());
    String lack = "";
    for (int fewer = 0; fewer <= spare; fewer++) {
      for (JsonNode flavor : queue.at("/resourceGroups/0/flavors")) {
        ArrayNode assignments = assignments(workload, flavor.get("name").asText(), fewer);
        Optional<String> missing = lack(assignments, flavor, holders);
        if (missing.isEmpty()) {
          reserve(workload, name, queue, assignments);
          return;
        }
        lack = missing.get();
        if (queue.at("/preemption/withinClusterQueue").asText().equals("LowerPriority")) {
          preempt(workload, assignments, flavor, holders);
        }
      }
    }
    workload.set(
        "QuotaReserved",
        false,
        "Pending",
        "couldn't assign flavors to pod set %s: %s".formatted(last.get("name").asText(), lack));
  }

  private static void preempt(
      Workload workload, ArrayNode assignments, JsonNode flavor, List<Workload> holders) {
    List<Workload> staying =
        holders.stream().filter(it -> it.priority() >= workload.priority()).toList();
    if (lack(assignments, flavor, staying).isEmpty()) {
      holders.stream()
          .filter(it -> !staying.contains(it))
          .forEach(
              it ->
                  Evictions.evict(
                      it,
                      "Preempted",
                      "Preempted to accommodate a workload due to prioritization in the ClusterQueue"));
    }
  }

  /** The last pod set gets {@code fewer} pods than it would like. */
  private static ArrayNode assignments(Workload workload, String flavor, int fewer) {
    ArrayNode all = JSON.createArrayNode();
    JsonNode podSets = workload.spec().get("podSets");
    for (JsonNode podSet : podSets) {
      int count = podSet.get("count").asInt() - (all.size() == podSets.size() - 1 ? fewer : 0);
      ObjectNode one = all.addObject().put("name", podSet.get("name").asText()).put("count", count);
      Workload.demandOf(podSet)
          .forEach(
              (resource, amount) -> {
                one.withObjectProperty("flavors").put(resource, flavor);
                one.withObjectProperty("resourceUsage")
                    .put(resource, amount.multiply(BigDecimal.valueOf(count)).toPlainString());
              });
    }
    return all;
  }

  private static Optional<String> lack(
      JsonNode assignments, JsonNode flavor, List<Workload> holders) {
    String name = flavor.get("name").asText();
    Map<String, BigDecimal> free = new TreeMap<>();
    flavor
        .get("resources")
        .forEach(it -> free.put(it.get("name").asText(), Workload.amount(it.get("nominalQuota"))));
    for (Workload holder : holders) {
      usage(holder.status().at("/admission/podSetAssignments"), name)
          .forEach(
              (resource, amount) ->
                  free.computeIfPresent(resource, (_, rest) -> rest.subtract(amount)));
    }
    for (Map.Entry<String, BigDecimal> need : usage(assignments, name).entrySet()) {
      BigDecimal rest = free.get(need.getKey());
      if (rest == null && !need.getKey().equals("pods")) {
        return Optional.of("resource %s unavailable in ClusterQueue".formatted(need.getKey()));
      }
      if (rest != null && rest.compareTo(need.getValue()) < 0) {
        return Optional.of(
            "insufficient unused quota for %s in flavor %s, %s more needed"
                .formatted(need.getKey(), name, need.getValue().subtract(rest)));
      }
    }
    return Optional.empty();
  }

  private static Map<String, BigDecimal> usage(JsonNode assignments, String flavor) {
    Map<String, BigDecimal> sum = new TreeMap<>();
    for (JsonNode assignment : assignments) {
      if (assignment.at("/flavors/pods").asText().equals(flavor)) {
        assignment
            .get("resourceUsage")
            .forEachEntry((name, it) -> sum.merge(name, Workload.amount(it), BigDecimal::add));
      }
    }
    return sum;
  }

  private void reserve(Workload workload, String name, JsonNode queue, ArrayNode assignments) {
    JsonNode flavor = specOf(Kind.ResourceFlavor, "", assignments.at("/0/flavors/pods").asText());
    if (flavor.has("topologyName")) {
      Places.assign(client, workload, assignments);
    }
    workload
        .status()
        .putObject("admission")
        .put("clusterQueue", name)
        .set("podSetAssignments", assignments);
    workload.set("QuotaReserved", true, "QuotaReserved", "Quota reserved in ClusterQueue " + name);
    if (workload.is("Evicted")) {
      workload.set("Evicted", false, "QuotaReserved", "Previously evicted");
    }
    ArrayNode checks = workload.status().putArray("admissionChecks");
    for (JsonNode check : queue.at("/admissionChecksStrategy/admissionChecks")) {
      checks
          .addObject()
          .put("name", check.get("name").asText())
          .put("state", "Pending")
          .put("message", "");
    }
  }

  private JsonNode specOf(Kind kind, String namespace, String name) {
    GenericKubernetesResource found =
        kind.namespaced
            ? kind.in(client).inNamespace(namespace).withName(name).get()
            : kind.in(client).withName(name).get();
    return found == null ? JSON.missingNode() : JSON.valueToTree(found).path("spec");
  }
}

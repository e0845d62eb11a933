package dev.rankwire.e2e;

import dev.rankwire.e2e.kueue.Kind;
import dev.rankwire.e2e.kueue.KueueStandIn;
import dev.rankwire.e2e.kueue.Workload;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One test's objects of Kueue's. Those of the whole cluster are named after its sandbox. */
final class Queues implements AutoCloseable {
  private final KubernetesClient client;
  private final Sandbox sandbox;
  private final List<Runnable> deletions = new ArrayList<>();

  Queues(Cluster cluster, Sandbox sandbox) {
    client = cluster.client();
    this.sandbox = sandbox;
    sandbox.kubectl("label", "namespace", sandbox.name(), KueueStandIn.LABEL + "=true").orThrow();
    Cluster.await("Kueue's kinds to be served")
        .ignoreExceptions()
        .until(() -> Stream.of(Kind.values()).allMatch(kind -> kind.in(client).list() != null));
  }

  /** {@code fields} are in YAML's flow style. In them and in the name, NS is the sandbox's name. */
  void create(Kind kind, String name, String fields) {
    String manifest =
        "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: %s, metadata: {name: %s}, %s}"
            .formatted(kind, name, fields)
            .replace("NS", sandbox.name());
    var resource =
        kind.in(client)
            .inNamespace(sandbox.name())
            .resource(
                client
                    .getKubernetesSerialization()
                    .unmarshal(manifest, GenericKubernetesResource.class));
    resource.create();
    deletions.add(resource::delete);
  }

  /** A LocalQueue, for a ClusterQueue with these fields besides. */
  void queue(String name, String fields) {
    create(Kind.ClusterQueue, "NS", "spec: {namespaceSelector: {}, " + fields + "}");
    create(Kind.LocalQueue, name, "spec: {clusterQueue: NS}");
  }

  /** A queue for so many pods, in which a higher priority preempts. */
  void queueFor(int pods, String name) {
    create(Kind.ResourceFlavor, "NS", "spec: {}");
    queue(name, "preemption: {withinClusterQueue: LowerPriority}, " + quota("pods", pods));
  }

  /** The field that gives the flavor NS so much of one resource. */
  static String quota(String resource, int amount) {
    return "resourceGroups: [{coveredResources: [%s], flavors: [{name: NS, resources: [{name: %1$s, nominalQuota: %d}]}]}]"
        .formatted(resource, amount);
  }

  List<Workload> workloads() {
    return Workload.all(client).stream()
        .filter(it -> it.namespace().equals(sandbox.name()))
        .toList();
  }

  Workload workloadOf(TestJob job) {
    String name = job.until("is in a queue", status -> status.queue() != null).queue().workload();
    return Cluster.await("the Workload " + name)
        .until(
            () -> workloads().stream().filter(it -> it.name().equals(name)).findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  @Override
  public void close() {
    deletions.reversed().forEach(Runnable::run);
  }
}

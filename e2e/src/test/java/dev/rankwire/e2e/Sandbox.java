package dev.rankwire.e2e;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJob;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One test's own namespace, which enforces the restricted Pod Security level. */
public final class Sandbox implements AutoCloseable {
  private static final Set<String> FINAL_PHASES = Set.of("Succeeded", "Failed");
  private static final ResourceDefinitionContext MPI_JOB =
      new ResourceDefinitionContext.Builder()
          .withGroup("rankwire.dev")
          .withVersion("v1")
          .withKind("MPIJob")
          .withPlural("mpijobs")
          .withNamespaced(true)
          .build();

  private final KubernetesClient client;
  private final String name;

  Sandbox(Cluster cluster) {
    client = cluster.client();
    var namespace =
        new NamespaceBuilder()
            .withNewMetadata()
            .withGenerateName("test-")
            .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
            .endMetadata()
            .build();
    name = client.resource(namespace).create().getMetadata().getName();
    Cluster.await("the default service account")
        .until(() -> client.serviceAccounts().inNamespace(name).withName("default").get() != null);
  }

  public String name() {
    return name;
  }

  public Result kubectl(String... args) {
    return Cluster.command("kubectl").with("-n", name).with(args).run();
  }

  public Result apply(String manifest) {
    return Cluster.command("kubectl").with("-n", name, "apply", "-f", "-").stdin(manifest).run();
  }

  public void applyExample(String example) {
    kubectl("apply", "-f", "examples/" + example + ".yaml").orThrow();
  }

  /** The job, or null if there is none. */
  public GenericKubernetesResource job(String job) {
    return client.genericKubernetesResources(MPI_JOB).inNamespace(name).withName(job).get();
  }

  /** Fails at once if the job ends in another phase. */
  public GenericKubernetesResource awaitPhase(String job, String phase) {
    GenericKubernetesResource found =
        Cluster.await(job + " to be " + phase)
            .until(
                () -> job(job),
                it -> phase.equals(phaseOf(it)) || FINAL_PHASES.contains(phaseOf(it)));
    if (!phase.equals(phaseOf(found))) {
      throw new AssertionError(job + " is not " + phase + ": " + found.get("status"));
    }
    return found;
  }

  /** Ranks can run before their kubelet has noticed, and until then it refuses to give logs. */
  void awaitRunningPods(String job) {
    Cluster.await("the pods of " + job + " to run")
        .until(
            () -> pods(job).stream().allMatch(pod -> "Running".equals(pod.getStatus().getPhase())));
  }

  private static String phaseOf(GenericKubernetesResource job) {
    Object phase = job == null ? null : job.get("status", "phase");
    return String.valueOf(phase);
  }

  /** The pods of the job's latest attempt that has any, by index. */
  public List<Pod> pods(String job) {
    SortedMap<Integer, List<Pod>> attempts = podsByAttempt(job);
    AttemptStatus latest = attempts.isEmpty() ? null : latestAttempt(job);
    if (latest != null && latest.restartedInPlace()) {
      return attempts.values().stream()
          .flatMap(List::stream)
          .filter(
              pod ->
                  latest.includes(
                      number(pod, "rankwire.dev/attempt"), number(pod, "rankwire.dev/index")))
          .sorted(Comparator.comparingInt(pod -> number(pod, "rankwire.dev/index")))
          .toList();
    }
    return attempts.isEmpty() ? List.of() : attempts.lastEntry().getValue();
  }

  /** Null for a Kubeflow job too. */
  private AttemptStatus latestAttempt(String job) {
    MpiJob found = client.resources(MpiJob.class).inNamespace(name).withName(job).get();
    return found == null || found.getStatus() == null ? null : found.getStatus().attempt();
  }

  SortedMap<Integer, List<Pod>> podsByAttempt(String job) {
    return client
        .pods()
        .inNamespace(name)
        .withLabel("rankwire.dev/job", job)
        .withLabel("rankwire.dev/attempt")
        .list()
        .getItems()
        .stream()
        .sorted(Comparator.comparingInt(pod -> number(pod, "rankwire.dev/index")))
        .collect(
            Collectors.groupingBy(
                pod -> number(pod, "rankwire.dev/attempt"), TreeMap::new, Collectors.toList()));
  }

  private static int number(Pod pod, String label) {
    return Integer.parseInt(pod.getMetadata().getLabels().get(label));
  }

  /** Waits until the quota is in force: admission goes by its status, which comes later. */
  void limit(String quota, String hard) {
    kubectl("create", "quota", quota, "--hard=" + hard).orThrow();
    Cluster.await("the quota to be in force")
        .until(
            () ->
                !kubectl("get", "quota", quota, "-o", "jsonpath={.status.used}")
                    .stdout()
                    .isEmpty());
  }

  /** Gives each worker so much of a resource that no other test uses, and returns its name. */
  String offerOnEachWorker(int amount) {
    String resource = "example.com/" + name;
    String patch =
        "{\"status\":{\"capacity\":{\"%s\":\"%d\"},\"allocatable\":{\"%1$s\":\"%2$d\"}}}"
            .formatted(resource, amount);
    Cluster.WORKERS.forEach(
        worker -> kubectl("patch", "node", worker, "--subresource=status", "-p", patch).orThrow());
    return resource;
  }

  /** What the ranks printed, pod after pod. */
  public String logs(String job) {
    return pods(job).stream().map(this::log).collect(Collectors.joining());
  }

  String log(Pod pod) {
    String container = pod.getSpec().getContainers().getFirst().getName();
    return client.pods().resource(pod).inContainer(container).getLog();
  }

  /** What one wants to know when a test has failed. */
  String describe() {
    var text = new StringBuilder();
    text.append(kubectl("get", "rwjob", "-o", "jsonpath={.items[*].status}").output()).append('\n');
    text.append(kubectl("get", "pods,events", "-o", "wide").output());
    for (Pod pod : client.pods().inNamespace(name).list().getItems()) {
      text.append(
          kubectl("logs", pod.getMetadata().getName(), "--all-containers", "--prefix", "--tail=40")
              .output());
    }
    return text.toString();
  }

  @Override
  public void close() {
    client.namespaces().withName(name).delete();
  }
}

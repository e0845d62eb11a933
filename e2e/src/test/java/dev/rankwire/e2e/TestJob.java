package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.function.Predicate;

/** An MPIJob that a test composes, applies with kubectl and then watches. */
final class TestJob {
  /** A rank that uses no MPI, and ends when {@link #release} is called. */
  static final String WAIT = "trap exit TERM; until [ -e /dev/shm/go ]; do sleep 0.5; done";

  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final String BASE =
      """
      apiVersion: rankwire.dev/v1
      kind: MPIJob
      spec:
        template:
          spec:
            securityContext: {runAsNonRoot: true, runAsUser: 4711, seccompProfile: {type: RuntimeDefault}}
            containers:
              - name: main
                image: rankwire/examples:dev
                securityContext:
                  {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      """;

  private final Cluster cluster;
  private final Sandbox sandbox;
  private final String name;
  private final ObjectNode manifest = YAML.unmarshal(BASE, ObjectNode.class);
  private final ObjectNode main = manifest.withObject("/spec/template/spec/containers/0");

  TestJob(Cluster cluster, Sandbox sandbox, String name, String script) {
    this.cluster = cluster;
    this.sandbox = sandbox;
    this.name = name;
    manifest.withObject("/metadata").put("name", name);
    main.putArray("command").add("sh").add("-c").add(script);
  }

  /** Sets fields of the spec, given in YAML's flow style. */
  TestJob spec(String fields) {
    return set(manifest.withObject("/spec"), fields);
  }

  TestJob label(String key, String value) {
    manifest.withObject("/metadata/labels").put(key, value);
    return this;
  }

  TestJob pod(String fields) {
    return set(manifest.withObject("/spec/template/spec"), fields);
  }

  TestJob podMetadata(String fields) {
    return set(manifest.withObject("/spec/template/metadata"), fields);
  }

  TestJob container(String fields) {
    return set(main, fields);
  }

  /** Adds a container like the main one to {@code containers} or {@code initContainers}. */
  TestJob another(String list, String script) {
    ObjectNode other = main.deepCopy().put("name", "other");
    other.putArray("command").add("sh").add("-c").add(script);
    manifest.withArray("/spec/template/spec/" + list).add(other);
    return this;
  }

  /** Runs {@code source} as {@code java /src/Main.java}, from a ConfigMap. */
  TestJob java(String source) {
    cluster
        .client()
        .resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName(name)
                .withNamespace(sandbox.name())
                .endMetadata()
                .addToData("Main.java", source)
                .build())
        .create();
    return pod("volumes: [{name: src, configMap: {name: " + name + "}}]")
        .container("command: [java, /src/Main.java], volumeMounts: [{name: src, mountPath: /src}]");
  }

  private TestJob set(ObjectNode object, String fields) {
    object.setAll(
        YAML.unmarshal("fields: {" + fields + "}", ObjectNode.class).withObject("/fields"));
    return this;
  }

  String manifest() {
    return manifest.toString();
  }

  TestJob apply() {
    sandbox.apply(manifest()).orThrow();
    return this;
  }

  MpiJob resource() {
    return cluster
        .client()
        .resources(MpiJob.class)
        .inNamespace(sandbox.name())
        .withName(name)
        .require();
  }

  MpiJobStatus status() {
    return resource().getStatus();
  }

  /** Fails at once if the job's present run ends otherwise. */
  MpiJobStatus until(String what, Predicate<MpiJobStatus> test) {
    long generation = resource().getMetadata().getGeneration();
    MpiJobStatus status =
        Cluster.await(name + " " + what)
            .until(
                this::status,
                it ->
                    it.observedGeneration() >= generation
                        && (test.test(it) || it.phase().isFinal()));
    assertThat(status).matches(test, what);
    return status;
  }

  MpiJobStatus until(Phase phase) {
    return until("is " + phase, status -> status.phase() == phase);
  }

  MpiJobStatus untilReason(String reason) {
    return until("has the reason " + reason, status -> reason.equals(status.reason()));
  }

  MpiJobStatus untilRunning(int attempt) {
    MpiJobStatus running =
        until(
            "runs attempt " + attempt,
            status -> status.phase() == Phase.Running && status.attempt().number() == attempt);
    sandbox.awaitRunningPods(name);
    return running;
  }

  List<Pod> pods() {
    return sandbox.pods(name);
  }

  String logs() {
    return sandbox.logs(name);
  }

  void untilLogged(String text, int times) {
    Cluster.await(name + " to log " + text)
        .until(() -> logs().lines().filter(line -> line.contains(text)).count() == times);
  }

  void untilNoPods() {
    Cluster.await(name + " to have no pods").until(() -> pods().isEmpty());
  }

  void untilPodsFinish() {
    Cluster.await("the pods of " + name + " to finish")
        .until(
            () ->
                pods().stream()
                    .allMatch(pod -> pod.getStatus().getPhase().matches("Succeeded|Failed")));
  }

  /** Lets ranks that wait for {@code /dev/shm/go} go on. */
  void release() {
    // The container may end, and take the command with it, before kubectl has its status.
    pods()
        .forEach(
            pod ->
                sandbox.kubectl("exec", pod.getMetadata().getName(), "--", "touch", "/dev/shm/go"));
  }
}

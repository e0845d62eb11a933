package dev.rankwire.operator.pod;

import static dev.rankwire.operator.KubeflowJobs.LAUNCHER;
import static dev.rankwire.operator.KubeflowJobs.MAIN;
import static dev.rankwire.operator.KubeflowJobs.POD;
import static dev.rankwire.operator.KubeflowJobs.WORKER;
import static dev.rankwire.operator.KubeflowJobs.job;
import static dev.rankwire.operator.KubeflowJobs.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.kubeflow.GangScheduler;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.KubeflowTranslation;
import dev.rankwire.operator.Jobs;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeflowPodsTest {
  private static final PodSettings SETTINGS =
      new PodSettings(
          "distribution", "IfNotPresent", List.of(), "server:1", Jobs.RDMA_DEFAULTS, null);

  private static JobDescription describe(KubeflowJob job, SchedulingSpec.Gang gang) {
    return KubeflowTranslation.of(
        job, GangScheduler.named(gang == null ? "" : gang.name()), Optional.empty());
  }

  private static AttemptObjects objects(KubeflowJob job, SchedulingSpec.Gang gang) {
    AttemptStatus attempt = AttemptStatus.opened(1, Instant.EPOCH, false, List.of(), false);
    return new AttemptObjects(job.getMetadata(), describe(job, gang), attempt, SETTINGS);
  }

  private static Pod pod(KubeflowJob job, int index) {
    return objects(job, null).pod(index);
  }

  private static Container main(Pod pod) {
    return pod.getSpec().getContainers().getFirst();
  }

  private static Map<String, String> variables(Pod pod) {
    return main(pod).getEnv().stream()
        .filter(variable -> variable.getValue() != null)
        .collect(Collectors.toMap(EnvVar::getName, EnvVar::getValue));
  }

  @Test
  void podsHaveKubeflowsNamesLabelsAndVariables() {
    KubeflowJob job = job("slotsPerWorker: 4, mpiImplementation: Intel");
    Pod launcher = pod(job, 0);
    assertThat(launcher.getMetadata().getName()).matches("pi-launcher-[a-z0-9]{5}");
    assertThat(launcher.getSpec().getHostname()).isEqualTo("pi-launcher");
    assertThat(launcher.getMetadata().getLabels())
        .containsEntry("training.kubeflow.org/job-role", "launcher")
        .containsEntry("job-name", "pi-launcher")
        .doesNotContainKey("training.kubeflow.org/replica-index");
    assertThat(variables(launcher))
        .containsEntry("K_MPI_JOB_ROLE", "launcher")
        .containsEntry("NVIDIA_VISIBLE_DEVICES", "")
        .containsEntry(AgentContract.RANKS_PER_POD, "0")
        .containsEntry(AgentContract.HOSTFILE_FORMAT, "Hydra");

    Pod worker = pod(job, 2);
    assertThat(worker.getMetadata().getName()).isEqualTo("pi-worker-1");
    assertThat(worker.getMetadata().getOwnerReferences().getFirst().getApiVersion())
        .isEqualTo("kubeflow.org/v2beta1");
    assertThat(worker.getMetadata().getLabels())
        .containsEntry("training.kubeflow.org/operator-name", "mpi-operator")
        .containsEntry("training.kubeflow.org/job-name", "pi")
        .containsEntry("training.kubeflow.org/job-role", "worker")
        .containsEntry("training.kubeflow.org/replica-index", "1");
    assertThat(variables(worker))
        .containsEntry(AgentContract.HOST_NAME, "pi-worker-1.pi.team.svc")
        .containsEntry(AgentContract.RANKS_PER_POD, "4");
    assertThat(main(worker).getCommand()).endsWith("/usr/sbin/sshd", "-De");

    Service service = objects(job, null).service().orElseThrow();
    assertThat(service.getMetadata().getName()).isEqualTo(worker.getSpec().getSubdomain());
    assertThat(worker.getMetadata().getLabels())
        .containsAllEntriesOf(service.getSpec().getSelector());
  }

  @Test
  void aLauncherThatIsAWorkerHasSlotsGpusAndTheFirstIndex() {
    KubeflowJob job = job("slotsPerWorker: 2, runLauncherAsWorker: true");
    assertThat(variables(pod(job, 0)))
        .containsEntry(AgentContract.RANKS_PER_POD, "2")
        .doesNotContainKey("NVIDIA_VISIBLE_DEVICES");
    assertThat(
            Stream.of(0, 1, 2)
                .map(
                    index ->
                        PodMarks.label(pod(job, index), "training.kubeflow.org/replica-index")))
        .containsExactly("0", "1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          args: [/usr/sbin/sshd, -f, conf]               | 2200 | 2200 | 2200
          args: []                                       | 22   | 2222 | 2222
          args: [sh, -c, "warm && /usr/sbin/sshd -Dp 4022"] | 4022 | 4022 | 4022
          args: [sleep, infinity], ports: [{name: ssh, containerPort: 3022}] | ssh | 3022 | 3022
          args: [sh, -c, "serve & /usr/sbin/sshd -D"]    | 8080 | 8080 |
          """)
  void theAgentAnswersOnlyProbesOfSshd(String fields, String port, int probed, String answered) {
    Pod worker =
        pod(
            set(
                job(""),
                WORKER + MAIN,
                fields + ", readinessProbe: {tcpSocket: {port: " + port + "}}"),
            1);
    assertThat(main(worker).getReadinessProbe().getTcpSocket().getPort().getIntVal())
        .isEqualTo(probed);
    assertThat(variables(worker).get(AgentContract.PROBE_PORTS)).isEqualTo(answered);
  }

  @Test
  void aProbeThatLooksForTheSshdProcessIsLeftOutAndReported() {
    KubeflowJob job =
        set(
            job(""),
            WORKER + MAIN,
            "livenessProbe: {exec: {command: [pgrep, sshd]}}, readinessProbe: {exec: {command: [ls, /data]}}");
    assertThat(main(pod(job, 1)).getLivenessProbe()).isNull();
    assertThat(main(pod(job, 1)).getReadinessProbe()).isNotNull();
    assertThat(describe(job, null).rules().notHonoured())
        .singleElement()
        .asString()
        .contains("livenessProbe");
  }

  @ParameterizedTest
  @CsvSource({
    "until nc -z pi-worker-0.pi 22; do sleep 1; done, 22",
    "until echo >/dev/tcp/$host/2222; do sleep 1; done, 2222",
    "nc -z database 5432,",
    "mpirun -np 22 pi,"
  })
  void workersOpenThePortOfSshdThatTheLauncherWaitsFor(String script, String opened) {
    KubeflowJob job = set(job(""), LAUNCHER + MAIN, "command: [bash, -c, '" + script + "']");
    assertThat(variables(pod(job, 1)).get(AgentContract.PROBE_PORTS)).isEqualTo(opened);
    assertThat(variables(pod(job, 0))).doesNotContainKey(AgentContract.PROBE_PORTS);
  }

  @Test
  void aLauncherThatStartsSshdIsServedLikeAWorker() {
    KubeflowJob job =
        set(
            job("runLauncherAsWorker: true"),
            LAUNCHER + MAIN,
            "startupProbe: {tcpSocket: {port: 2222}}, livenessProbe: {exec: {command: [pgrep, sshd]}}");
    assertThat(variables(pod(job, 0)))
        .containsEntry(AgentContract.OWN_COMMAND, "true")
        .containsEntry(AgentContract.PROBE_PORTS, "2222");
    assertThat(main(pod(job, 0)).getLivenessProbe()).isNull();
    assertThat(describe(job, null).rules().notHonoured())
        .singleElement()
        .asString()
        .startsWith("spec.mpiReplicaSpecs.Launcher.template.spec.containers[0].livenessProbe:");
  }

  @Test
  void kueueIsNotAskedToAdmitThePodsASecondTime() {
    KubeflowJob job = job("");
    job.getMetadata().setLabels(Map.of("kueue.x-k8s.io/queue-name", "main"));
    assertThat(pod(job, 1).getMetadata().getLabels().keySet())
        .noneMatch(label -> label.startsWith("kueue"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', own",
    "Volcano, volcano",
    "volcano, volcano",
    "SchedulerPlugins, scheduler-plugins-scheduler",
    "default-scheduler, default-scheduler"
  })
  void theInstallationsGangSchedulerReplacesTheTemplates(String setting, String scheduler) {
    KubeflowJob job = job("");
    for (String replica : List.of("Launcher", "Worker")) {
      job.getSpec()
          .withObject("/mpiReplicaSpecs/" + replica + "/template/spec")
          .put("schedulerName", "own");
    }
    assertThat(KubeflowTranslation.of(job, GangScheduler.named(setting), Optional.empty()).roles())
        .extracting(role -> role.template().getSpec().getSchedulerName())
        .containsExactly(scheduler, scheduler);
  }

  @Test
  void theSchedulingPolicyGoesIntoThePodGroup() {
    KubeflowJob job =
        job(
            "runPolicy: {schedulingPolicy: {minAvailable: 3, queue: q, priorityClass: high, scheduleTimeoutSeconds: 9, minResources: {cpu: 3}}}");
    Map<SchedulingSpec.Gang, String> expected =
        Map.of(
            SchedulingSpec.Gang.Volcano,
                "{\"minMember\":3,\"minResources\":{\"cpu\":3},\"priorityClassName\":\"high\",\"queue\":\"q\"}",
            SchedulingSpec.Gang.SchedulerPlugins,
                "{\"minMember\":3,\"minResources\":{\"cpu\":3},\"scheduleTimeoutSeconds\":9}");
    expected.forEach(
        (gang, spec) ->
            assertThat(
                    Jobs.YAML.asJson(
                        objects(job, gang)
                            .podGroup(NamespacePolicy.NONE)
                            .orElseThrow()
                            .getAdditionalProperties()
                            .get("spec")))
                .isEqualTo(spec));
    assertThat(describe(job, SchedulingSpec.Gang.Volcano).rules().notHonoured())
        .singleElement()
        .asString()
        .contains("scheduleTimeoutSeconds");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''| slotsPerWorker: 0 | spec.slotsPerWorker: must be from 1 to 1024, not 0",
        "''| slotsPerWorker: many | spec.slotsPerWorker: Cannot",
        "''| mpiReplicaSpecs: {} | spec.mpiReplicaSpecs.Launcher: is required",
        "''| launcherCreationPolicy: Later | spec.launcherCreationPolicy: must be one of",
        "''| runPolicy: {activeDeadlineSeconds: 9000000000000000000} | activeDeadlineSeconds: must be from 0",
        "/mpiReplicaSpecs | Chief: {} | must be one of Launcher, Worker, not 'Chief'",
        LAUNCHER + "| replicas: 2 | Launcher.replicas: must be 1, not 2",
        WORKER + "| restartPolicy: Always | Worker.restartPolicy: must be one of Never, OnFailure",
        WORKER + POD + "| containers: [] | Worker.template.spec.containers: needs at least one",
        WORKER
            + MAIN
            + "| resources: {limits: {cpu: lots}} | Worker.template.spec.containers[0].resources.limits.cpu",
        LAUNCHER
            + MAIN
            + "| command: [] | Launcher.template.spec.containers[0].command: is required",
        LAUNCHER + MAIN + "| command: [], args: [-n, pi] | Set it to the image's ENTRYPOINT"
      })
  void aJobThatCannotRunIsRefusedByItsField(String pointer, String fields, String message) {
    assertThatThrownBy(() -> describe(set(job(""), pointer, fields), null))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1pi", "p.i", "a-name-that-leaves-no-room-for-the-suffix-of-the-second-worker"})
  void theNameMustMakeHostNames(String name) {
    KubeflowJob job = job("");
    job.getMetadata().setName(name);
    assertThatThrownBy(() -> describe(job, null))
        .hasMessageStartingWith("metadata.name: gives the host name");
  }
}

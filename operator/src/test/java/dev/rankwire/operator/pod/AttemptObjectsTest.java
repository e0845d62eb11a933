package dev.rankwire.operator.pod;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.PodSetStatus;
import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.Jobs;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AttemptObjectsTest {
  private static final PodSettings SETTINGS =
      new PodSettings(
          "distribution",
          "IfNotPresent",
          List.of("registry"),
          "server:1",
          new RdmaSpec(null, Map.of("rankwire.dev/rdma", 1L), null, List.of("fabric/roce"), 106),
          null);

  private static AttemptObjects objects(MpiJob job, int attempt, boolean rdma) {
    return new AttemptObjects(
        job.getMetadata(),
        JobDescription.of(job),
        AttemptStatus.opened(attempt, Instant.EPOCH, rdma, List.of(), false),
        SETTINGS);
  }

  private static Pod pod(String fields, boolean rdma) {
    return objects(Jobs.resource("heat", fields), 1, rdma).pod(0);
  }

  private static String template(String podFields, String containerFields) {
    return "template: {spec: {%s containers: [{%s name: main, args: [run]}]}}"
        .formatted(podFields, containerFields);
  }

  private static Container main(Pod pod) {
    return pod.getSpec().getContainers().getFirst();
  }

  private static Map<String, String> environment(Pod pod) {
    return main(pod).getEnv().stream()
        .collect(
            Collectors.toMap(EnvVar::getName, variable -> String.valueOf(variable.getValue())));
  }

  private static AttemptObjects objectsIn(PodSetStatus pods, int attempt) {
    MpiJob job =
        Jobs.resource(
            "heat",
            "pods: 3, minPods: 1, failurePolicy: {restartStrategy: InPlace}, scheduling:"
                + " {onePodPerNode: true}, "
                + template(
                    "initContainers: [{name: fetch, image: app, command: [fetch]}],",
                    "image: app, resources: {limits: {cpu: 2}},"));
    AttemptStatus status = AttemptStatus.opened(attempt, Instant.EPOCH, false, List.of(), false);
    return new AttemptObjects(
        job.getMetadata(), JobDescription.of(job), status.withPodSet(pods), SETTINGS);
  }

  @Test
  void onlyAJobThatAsksForRankwiresLibraryTellsItsAgents() {
    assertThat(environment(pod(template("", ""), false))).doesNotContainKey("RANKWIRE_LIBRARY");
    assertThat(environment(pod("library: Rankwire, " + template("", ""), false)))
        .containsEntry("RANKWIRE_LIBRARY", "Rankwire");
  }

  @Test
  void aReplacementJoinsTheSecretAndThePlacementRulesOfThePodsThatAreKept() {
    PodSetStatus first = PodSetStatus.allNew(4, 3);
    Pod old = objectsIn(first, 4).pod(1);
    Pod replacement = objectsIn(first.restarted(5, 2, index -> index == 0), 5).pod(1);

    assertThat(replacement.getMetadata().getName()).isNotEqualTo(old.getMetadata().getName());
    assertThat(replacement.getSpec().getVolumes()).isEqualTo(old.getSpec().getVolumes());
    assertThat(replacement.getSpec().getAffinity()).isEqualTo(old.getSpec().getAffinity());
    assertThat(replacement.getMetadata().getLabels())
        .containsEntry("rankwire.dev/attempt", "5")
        .containsEntry("rankwire.dev/first-attempt", "4");
    assertThat(environment(replacement))
        .containsEntry("RANKWIRE_AGENT_ATTEMPT", "5")
        .containsEntry("RANKWIRE_AGENT_PODS", "2");
  }

  @Test
  void aPlaceholderAsksForWhatAPodDoesAndRunsNothingOfTheJobs() {
    AttemptObjects objects = objectsIn(PodSetStatus.allNew(1, 2), 1);
    Pod real = objects.pod(1);
    Pod placeholder = objects.pod(2);

    assertThat(PodDemand.of(placeholder.getSpec())).isEqualTo(PodDemand.of(real.getSpec()));
    assertThat(placeholder.getSpec().getAffinity()).isEqualTo(real.getSpec().getAffinity());
    assertThat(placeholder.getSpec().getInitContainers())
        .extracting(Container::getImage)
        .containsOnly("distribution");
    assertThat(main(placeholder).getImage()).isEqualTo("distribution");
    assertThat(PodReading.of(placeholder).isPlaceholder()).isTrue();
    assertThat(placeholder.getFinalizers()).isEmpty();
  }

  @Test
  void fieldsThatAreNewerThanTheModelReachThePodAtEveryDepth() {
    Pod pod =
        pod(
            template(
                "future: [1], volumes: [{name: v, futureSource: {a: b}}], affinity: {futureRule: 2},",
                "futureFlag: true, resources: {futureAmount: 3}, securityContext: {futureMode: x},"),
            true);

    JsonNode sent = Jobs.YAML.unmarshal(Jobs.YAML.asJson(pod), JsonNode.class).get("spec");
    assertThat(
            Stream.of(
                    "/future",
                    "/volumes/0/futureSource",
                    "/affinity/futureRule",
                    "/containers/0/futureFlag",
                    "/containers/0/resources/futureAmount",
                    "/containers/0/securityContext/futureMode")
                .map(path -> sent.at(path).toString()))
        .containsExactly("[1]", "{\"a\":\"b\"}", "2", "true", "3", "\"x\"");
  }

  @Test
  void mpirunGetsTheHostsFileButLeavesTheTemplatesOwnMountsAlone() {
    Pod pod =
        pod(
            "launch: Mpirun, " + template("", "volumeMounts: [{name: own, mountPath: /etc/mpi/}],"),
            false);

    assertThat(main(pod).getVolumeMounts())
        .filteredOn(mount -> mount.getMountPath().startsWith("/etc"))
        .extracting(
            mount -> mount.getMountPath() + " " + mount.getName() + " " + mount.getSubPath())
        .containsExactly("/etc/mpi/ own null", "/etc/hosts rankwire-mpirun hosts");
    assertThat(pod.getSpec().getInitContainers().getFirst().getEnv())
        .extracting(EnvVar::getValue)
        .contains(environment(pod).get("RANKWIRE_AGENT_MPIRUN_FOLDER"));
  }

  @Test
  void aContainerWithNoImageGetsTheDistributions() {
    assertThat(main(pod(template("", ""), false)).getImage()).isEqualTo("distribution");
    assertThat(main(pod("", false)).getImage()).isEqualTo("app");
    assertThat(
            pod(template("initContainers: [{name: first}],", ""), false)
                .getSpec()
                .getInitContainers())
        .hasSize(2)
        .allMatch(container -> "distribution".equals(container.getImage()));
  }

  @Test
  void theAgentWrapsTheCommandOrElseTheArguments() {
    List<String> wrapped =
        Stream.concat(AgentContract.agentCommand(AgentContract.POD_HOME).stream(), Stream.of("run"))
            .toList();
    assertThat(main(pod("", false)).getCommand()).isEqualTo(wrapped);

    Container underEntrypoint = main(pod(template("", ""), false));
    assertThat(underEntrypoint.getCommand()).isEmpty();
    assertThat(underEntrypoint.getArgs()).isEqualTo(wrapped);
  }

  @Test
  void buildingOnePodLeavesNoTraceInTheNext() {
    AttemptObjects objects =
        objects(
            Jobs.resource("heat", "pods: 2, " + template("", "resources: {limits: {cpu: 1}},")),
            1,
            true);
    Pod first = objects.pod(1);
    objects.pod(0);

    assertThat(objects.pod(1)).isEqualTo(first);
    assertThat(environment(first))
        .containsEntry(AgentContract.POD_INDEX, "1")
        .containsEntry(AgentContract.PODS, "2");
  }

  @Test
  void theInstallerKeepsTheQosClassAndTheIdentityButNoDeviceOrPrivilege() {
    Pod pod =
        pod(
            template(
                "",
                "resources: {limits: {cpu: 2, memory: 1Gi, nvidia.com/gpu: 1}}, securityContext: {runAsUser: 7, privileged: true},"),
            true);
    Container installer = pod.getSpec().getInitContainers().getFirst();

    assertThat(installer.getResources().getLimits())
        .isEqualTo(Map.of("cpu", new Quantity("2"), "memory", new Quantity("1Gi")));
    assertThat(installer.getSecurityContext().getRunAsUser()).isEqualTo(7);
    assertThat(installer.getSecurityContext().getPrivileged()).isNull();
    assertThat(pod("", true).getSpec().getInitContainers().getFirst().getResources()).isNull();
  }

  @Test
  void jvmOptionsGoToTheRanksAlone() {
    Pod pod = pod(template("", "env: [{name: JAVA_TOOL_OPTIONS, value: -Xmx8g}],"), false);

    assertThat(environment(pod))
        .doesNotContainKey("JAVA_TOOL_OPTIONS")
        .containsEntry(AgentContract.FOR_RANKS + "JAVA_TOOL_OPTIONS", "-Xmx8g");
  }

  @Test
  void theAgentLearnsHowManyThousandthsOfACpuItsContainerRequests() {
    assertThat(main(pod(template("", ""), false)).getEnv())
        .filteredOn(variable -> variable.getName().equals(AgentContract.REQUESTED_MILLICORES))
        .map(variable -> variable.getValueFrom().getResourceFieldRef())
        .map(field -> field.getResource() + "/" + field.getDivisor())
        .containsExactly("requests.cpu/1m");
  }

  @Test
  void theTemplatesOwnSharedMemoryIsKept() {
    Pod pod = pod(template("", "volumeMounts: [{name: own, mountPath: /dev/shm}],"), false);

    assertThat(main(pod).getVolumeMounts())
        .filteredOn(mount -> mount.getMountPath().equals("/dev/shm"))
        .extracting(VolumeMount::getName)
        .containsExactly("own");
  }

  @Test
  void namesFitAHostNameAndDifferBetweenAttempts() {
    MpiJob job = Jobs.resource("a".repeat(49) + "." + "b".repeat(13), "pods: 10000");
    String name = objects(job, 1, false).pod(9999).getMetadata().getName();

    assertThat(name)
        .matches("[a-z0-9][-a-z0-9]{0,61}[a-z0-9]")
        .isNotEqualTo(objects(job, 2, false).pod(9999).getMetadata().getName());
  }

  @Test
  void rdmaTakesTheChartsDefaults() {
    Pod pod = pod("rdma: {mode: Required}", true);

    assertThat(main(pod).getResources().getLimits())
        .isEqualTo(Map.of("rankwire.dev/rdma", new Quantity("1")));
    assertThat(pod.getMetadata().getAnnotations())
        .containsEntry("k8s.v1.cni.cncf.io/networks", "fabric/roce");
    assertThat(environment(pod))
        .containsAllEntriesOf(
            Map.of(
                "RANKWIRE_RDMA_MODE",
                "Required",
                "RANKWIRE_VERBS_TRAFFIC_CLASS",
                "106",
                "NCCL_IB_TC",
                "106",
                "UCX_IB_TRAFFIC_CLASS",
                "106"));
  }

  @Test
  void rdmaLeavesAloneWhatTheTemplateHas() {
    Pod pod =
        pod(
            "rdma: {resources: {a/rail0: 1, a/rail1: 1}}, "
                + template(
                    "hostNetwork: true,",
                    "env: [{name: NCCL_IB_TC, value: '1'}], resources: {limits: {a/rail0: 4}},"),
            true);

    assertThat(main(pod).getResources().getLimits())
        .isEqualTo(Map.of("a/rail0", new Quantity("4"), "a/rail1", new Quantity("1")));
    assertThat(environment(pod)).containsEntry("NCCL_IB_TC", "1");
    assertThat(pod.getMetadata().getAnnotations()).doesNotContainKey("k8s.v1.cni.cncf.io/networks");
    assertThat(pod.getSpec().getDnsPolicy()).isEqualTo("ClusterFirstWithHostNet");
  }

  @Test
  void claimTemplatesTakeThePlaceOfTheDefaultResources() {
    Pod pod = pod("rdma: {resourceClaimTemplates: [rail.a, rail.a, rail.b]}", true);

    assertThat(pod.getSpec().getResourceClaims())
        .map(claim -> claim.getName() + " " + claim.getResourceClaimTemplateName())
        .containsExactly(
            "rankwire-rdma-0 rail.a", "rankwire-rdma-1 rail.a", "rankwire-rdma-2 rail.b");
    assertThat(main(pod).getResources().getClaims())
        .map(claim -> claim.getName())
        .containsExactly("rankwire-rdma-0", "rankwire-rdma-1", "rankwire-rdma-2");
    assertThat(main(pod).getResources().getLimits()).isEmpty();
    assertThat(pod("rdma: {resourceClaimTemplates: [a]}", false).getSpec().getResourceClaims())
        .isEmpty();
  }

  @Test
  void aTemplateWithItsOwnClaimGetsOnlyTheDevicesThatTheJobNames() {
    String template = template("resourceClaims: [{name: nic, resourceClaimTemplateName: a}],", "");

    assertThat(main(pod(template, true)).getResources().getLimits()).isEmpty();
    Pod pod = pod("rdma: {resources: {a/b: 1}, resourceClaimTemplates: [a]}, " + template, true);
    assertThat(main(pod).getResources().getLimits()).containsOnlyKeys("a/b");
    assertThat(pod.getSpec().getResourceClaims()).hasSize(1);
  }

  @Test
  void defaultClaimTemplatesAreForJobsThatNameNoDevices() {
    var defaults = new RdmaSpec(null, Map.of(), List.of("nic"), null, null);
    var withResources = new RdmaSpec(null, Map.of("a/b", 1L), null, null, null);

    assertThat(RdmaSpec.UNSET.orElse(defaults, false).resourceClaimTemplates()).containsOnly("nic");
    assertThat(RdmaSpec.UNSET.orElse(defaults, true).resourceClaimTemplates()).isNull();
    assertThat(withResources.orElse(defaults, false).resourceClaimTemplates()).isNull();
  }

  @Test
  void afterAFallBackOnlyRanksThatMayHaveTheirOwnDevicesLookForThem() {
    assertThat(environment(pod("", false))).containsEntry("RANKWIRE_RDMA_MODE", "Disabled");
    assertThat(environment(pod(template("resourceClaims: [{name: nic}],", ""), false)))
        .containsEntry("RANKWIRE_RDMA_MODE", "Preferred");
  }

  @Test
  void topologyBindsOnlyThePodsOfOneAttempt() {
    Affinity affinity =
        pod("scheduling: {topologyKey: rack, onePodPerNode: true}", false).getSpec().getAffinity();
    PodAffinityTerm together =
        affinity.getPodAffinity().getRequiredDuringSchedulingIgnoredDuringExecution().getFirst();

    assertThat(together.getTopologyKey()).isEqualTo("rack");
    assertThat(together.getLabelSelector().getMatchLabels())
        .isEqualTo(Map.of(PodLabels.JOB_UID, "u1", PodLabels.ATTEMPT, "1"));
    assertThat(affinity.getPodAntiAffinity().getRequiredDuringSchedulingIgnoredDuringExecution())
        .extracting(PodAffinityTerm::getTopologyKey)
        .containsExactly("kubernetes.io/hostname");
  }

  @Test
  void volcanoGetsAGroupWithTheWholeDemand() {
    MpiJob job =
        Jobs.resource(
            "heat",
            "pods: 3, scheduling: {gang: Volcano}, "
                + template("priorityClassName: high,", "resources: {requests: {cpu: 500m}},"));
    AttemptObjects objects = objects(job, 1, true);
    GenericKubernetesResource group = objects.podGroup(NamespacePolicy.NONE).orElseThrow();

    assertThat(group.getApiVersion()).isEqualTo("scheduling.volcano.sh/v1beta1");
    assertThat(group.<Object>get("spec"))
        .isEqualTo(
            Map.of(
                "minMember",
                3,
                "priorityClassName",
                "high",
                "minResources",
                Map.of("cpu", "1.5", "rankwire.dev/rdma", "3")));
    assertThat(objects.pod(2).getSpec().getSchedulerName()).isEqualTo("volcano");
    assertThat(objects.pod(2).getMetadata().getAnnotations())
        .containsEntry("scheduling.k8s.io/group-name", group.getMetadata().getName());
  }

  @Test
  void onlyAJobThatContinuesTellsItsAgentsAndRanksSo() {
    assertThat(environment(pod("failurePolicy: {onRankFailure: Continue}", false)))
        .containsEntry("RANKWIRE_ON_RANK_FAILURE", "Continue");
    assertThat(environment(pod("", false))).doesNotContainKey("RANKWIRE_ON_RANK_FAILURE");
  }
}

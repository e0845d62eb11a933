package dev.rankwire.crds.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.RdmaMode;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Lifecycle;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestReaderTest {
  private static final String JOB =
      """
      # A comment, with a non-ASCII letter: é
      apiVersion: rankwire.dev/v1
      kind: MPIJob
      metadata:
        name: heat
      spec:
        pods: 2 # two
        ranksPerPod: 3
        template:
          spec:
            containers:
              - name: main
                image: example
                command: [java, Heat]
                args: [2026-01-31, 12:30]
                resources: {limits: {cpu: 0.5, memory: 1Gi}}
      """;
  private static final String JSON =
      """
      {
      \t"apiVersion": "rankwire.dev/v1", "kind": "MPIJob", "metadata": {"name": "heat"},
      \t"spec": {"pods": 2, "ranksPerPod": 3, "runId": null, "template": {"spec": {"containers": [
      \t\t{"name": "main", "command": ["java", "Heat", "2026-01-31", "12:30"]}]}}}
      }
      """;
  private static final String CONFIG_MAP =
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: src}\n";

  private static Manifest read(String text) {
    return ManifestReader.read(text.getBytes(UTF_8), "job.yaml");
  }

  static Stream<byte[]> waysToSaveOneJob() {
    return Stream.of(
        JOB.getBytes(UTF_8),
        JOB.replace("\n", "\r\n").getBytes(UTF_8),
        ("\uFEFF" + JOB).getBytes(UTF_8),
        ("\uFEFF" + JOB).getBytes(StandardCharsets.UTF_16LE),
        JOB.getBytes(StandardCharsets.UTF_16),
        JOB.stripTrailing().getBytes(UTF_8),
        ("---\n" + CONFIG_MAP + "---\n# empty\n---\n\uFEFF" + JOB + "---\n").getBytes(UTF_8),
        (JOB + "status: {phase: Succeeded}\n").getBytes(UTF_8),
        JOB.replace("- name: main", "- <<: {name: main}").getBytes(UTF_8),
        JOB.replace("pods: 2 ", "pods:\t2\t").getBytes(UTF_8),
        JSON.getBytes(UTF_8),
        ("\uFEFF" + JSON.replace("\n", "\r\n")).getBytes(UTF_8),
        ("{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [" + JSON + "]}")
            .getBytes(UTF_8));
  }

  @ParameterizedTest
  @MethodSource("waysToSaveOneJob")
  void readsAJobHoweverItWasSaved(byte[] file) {
    JobDescription job = JobDescription.of(ManifestReader.read(file, "job.yaml").onlyJob());

    assertThat(job.name()).isEqualTo("heat");
    assertThat(job.podCount()).isEqualTo(2);
    assertThat(job.rankCount()).isEqualTo(6);
    assertThat(job.roleOf(1).commandLine()).containsExactly("java", "Heat", "2026-01-31", "12:30");
  }

  @Test
  void appliesTheDefaults() {
    JobDescription job =
        JobDescription.of(read(JOB.replaceAll("  (pods|ranksPerPod):.*\n", "")).onlyJob());

    assertThat(job.rankCount()).isEqualTo(1);
    assertThat(job.rdma().mode()).isEqualTo(RdmaMode.Preferred);
    assertThat(job.lifecycle())
        .isEqualTo(
            new Lifecycle(
                false,
                null,
                0,
                10,
                List.of(),
                false,
                Duration.ofMinutes(30),
                null,
                null,
                null,
                false,
                null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pods: 2         | pods: 0              | spec.pods: must be at least 1
          pods: 2         | pods: 99999999999    | spec.pods: must be at most 10000
          pods: 2         | minPods: 0           | spec.minPods: must be at least 1
          pods: 2         | pods: two            | spec.pods: must be a whole number, not "two"
          pods: 2         | pods: 2.5            | spec.pods: must be a whole number
          ranksPerPod     | ranksPerpod          | spec.ranksPerpod: unknown field (did you mean ranksPerPod?)
          command         | comand               | spec.template.spec.containers[0].comand: unknown field
          [java, Heat]    | java Heat            | containers[0].command: must be a list
          [java, Heat]    | [sleep, 5]           | containers[0].command[1]: must be a string, not 5
          [java, Heat]    | [answer, y]          | containers[0].command[1]: must be a string, not true
          pods: 2         | rdma: {mode: always} | spec.rdma.mode: must be one of
          pods: 2         | rdma: {networks: ["a,b"]} | spec.rdma.networks[0]
          pods: 2         | rdma: {resources: {a/b: 0}} | spec.rdma.resources.a/b: must be at least 1
          pods: 2         | failurePolicy: {rules: [{action: Restart}]} | rules[0].exitCodes: is required
          1Gi             | 1GB                  | resources.limits.memory
          image: example  | ports: [{containerPort: 99999999999}] | containers[0].ports[0].containerPort
          1Gi             | "1e-99999999"        | resources.limits.memory
          1Gi             | -1                   | resources.limits.memory
          name: heat      | name: Heat           | metadata.name
          name: heat      | nam: heat            | metadata.nam: unknown field
          rankwire.dev/v1 | rankwire.dev/v2      | apiVersion: must be rankwire.dev/v1
          kind: MPIJob    | kind: MpiJob         | kind: must be MPIJob
          kind: MPIJob    | knd: MPIJob          | kind: is required
          pods: 2         | pods: [              | is not valid YAML or JSON: line
          """)
  void refusesABadFieldByName(String good, String bad, String message) {
    assertThatThrownBy(() -> read(JOB.replace(good, bad)))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageStartingWith("job.yaml: ")
        .hasMessageContaining(message);
  }

  @Test
  void namesTheNoBreakSpaceBehindAnErrorInAnotherLine() {
    assertThatThrownBy(() -> read("# copied\napiVersion:\u00a0rankwire.dev/v1\nkind: MPIJob\n"))
        .hasMessageContainingAll("line 3", "Line 2 has a no-break space");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {" +(command|args):.*\n", "(?s)(?<=containers:).*", "(?s)(?<=    spec:).*"})
  void refusesAJobWithNothingToRun(String removed) {
    assertThatThrownBy(() -> read(JOB.replaceAll(removed, "")))
        .hasMessageContaining("spec.template.spec.containers[0].command");
  }

  @Test
  void checksThePodsOwnResourcesToo() {
    assertThatThrownBy(() -> read(JOB + "      resources: {limits: {cpu: many}}"))
        .hasMessageContaining("spec.template.spec.resources.limits.cpu");
  }

  @Test
  void aNameMayHave63Characters() {
    assertThat(read(JOB.replace("heat", "a".repeat(63))).jobs()).hasSize(1);
    assertThatThrownBy(() -> read(JOB.replace("heat", "a".repeat(64))))
        .hasMessageContaining("metadata.name must have at most 63");
  }

  @Test
  void saysWhatTheFileHoldsInsteadOfOneJob() {
    assertThat(read(CONFIG_MAP + "---\n" + JOB).otherObjects()).containsExactly("ConfigMap/src");
    assertThatThrownBy(() -> read(CONFIG_MAP).onlyJob())
        .hasMessageContaining("it has ConfigMap/src");
    assertThatThrownBy(() -> read("").onlyJob()).hasMessageContaining("it is empty");
    assertThatThrownBy(() -> read(JOB + "---\n" + JOB).onlyJob()).hasMessageContaining("2 MPIJobs");
  }

  @Test
  void refusesWhatIsNoManifest(@TempDir Path folder) {
    assertThatThrownBy(() -> ManifestReader.read(folder.resolve("absent")))
        .hasMessageEndingWith("no such file");
    assertThatThrownBy(() -> ManifestReader.read(folder)).hasMessageContaining("cannot be read");
    assertThatThrownBy(() -> ManifestReader.read(new byte[] {'a', (byte) 0xE9, 'b'}, "f"))
        .hasMessageContaining("Save it as UTF-8");
    assertThatThrownBy(() -> ManifestReader.read(new byte[ManifestReader.MAX_BYTES + 1], "f"))
        .hasMessageContaining("larger than 16 MiB");
  }

  @Test
  void refusesVariablesThatMultiplyEachOther() {
    StringBuilder job = new StringBuilder(JOB + "          env:\n");
    job.append("            - {name: V0, value: x}\n");
    for (int i = 0; i < 12; i++) {
      job.append(
          "            - {name: V%d, value: %s}\n".formatted(i + 1, ("$(V" + i + ")").repeat(10)));
    }
    assertThatThrownBy(() -> read(job.toString()))
        .hasMessageContaining("spec.template.spec: env, command and args have more than 6 MiB");
  }
}

package dev.rankwire.crds.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
  private static final String JOB =
      """
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {name: solve, namespace: team, uid: u1, labels: {app: solver}}
      spec:
        slotsPerWorker: 4
        runPolicy: {ttlSecondsAfterFinished: 60, activeDeadlineSeconds: 600, suspend: true}
        mpiReplicaSpecs:
          Launcher:
            template:
              spec:
                volumes: [{name: input, emptyDir: {}}]
                containers:
                  - name: launcher
                    image: solver
                    args: [mpirun, -n, "12", solve, "y", "1e3", "0o7", "on", "12:30", "größe\\nzwei"]
                    env: [{name: STEPS, value: "9"}]
                    volumeMounts: [{name: input, mountPath: /input}]
          Worker:
            replicas: 3
            template:
              spec:
                containers:
                  - name: worker
                    image: solver
                    command: [/usr/sbin/sshd, -De]
                    resources: {limits: {cpu: 0.5}}
      """;

  @TempDir Path folder;

  private Conversion convert(String text) throws IOException {
    return Conversion.of(Files.writeString(folder.resolve("job.yaml"), text));
  }

  private static MpiJob nativeJob(Conversion conversion) {
    return ManifestReader.read(conversion.yaml().getBytes(UTF_8), "converted").onlyJob();
  }

  @Test
  void theWorkersRunTheLaunchersCommand() throws IOException {
    Conversion conversion = convert(JOB);
    assertThat(conversion.notes()).isEmpty();
    MpiJob job = nativeJob(conversion);
    assertThat(job.getMetadata().getLabels()).containsEntry("app", "solver");
    assertThat(job.getMetadata().getUid()).isNull();
    assertThat(job.getSpec())
        .extracting(
            "launch",
            "pods",
            "ranksPerPod",
            "backoffLimit",
            "podRetentionSeconds",
            "activeDeadlineSeconds",
            "suspend")
        .containsExactly(null, 3, 4, 6, 60, 600, true);
    Role role = JobDescription.of(job).roleOf(0);
    assertThat(role.commandLine())
        .containsExactly("solve", "y", "1e3", "0o7", "on", "12:30", "größe\nzwei");
    assertThat(role.mainContainer().getEnv()).extracting("name").containsExactly("STEPS");
    assertThat(role.mainContainer().getVolumeMounts()).extracting("name").containsExactly("input");
    assertThat(role.template().getSpec().getVolumes()).extracting("name").containsExactly("input");
    assertThat(role.mainContainer().getResources().getLimits().get("cpu")).hasToString("0.5");
  }

  private Conversion convertLine(String fields) throws IOException {
    return convert(JOB.replaceFirst("args: \\[mpirun.*", Matcher.quoteReplacement(fields)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /usr/bin/mpirun solve -n 3                                  | solve -n 3 | STEPS=9
          mpirun --allow-run-as-root -np 12 -map-by slot -x PATH run  | run        | STEPS=9
          mpiexec -f /etc/mpi/hostfile -ppn 4 -genv A b run           | run        | STEPS=9 A=b
          mpirun -bind-to none -x STEPS=a=b run                       | run        | RANKWIRE_BIND=none STEPS=a=b
          mpirun --mca btl ^openib -mca plm_rsh_args x run            | run        | STEPS=9 OMPI_MCA_btl=^openib
          """)
  void oneMpirunOfEverySlotBecomesADirectLaunch(String line, String command, String variables)
      throws IOException {
    String words = "command: ['" + line.replace(" ", "', '") + "']";
    for (String fields : List.of(words, "command: [bash, -c, '" + line + "']")) {
      Conversion conversion = convertLine(fields);
      MpiJob job = nativeJob(conversion);
      Container main = JobDescription.of(job).roleOf(0).mainContainer();

      assertThat(conversion.notes()).isEmpty();
      assertThat(job.getSpec().launch()).isNull();
      assertThat(main.getCommand()).containsExactly(command.split(" ", -1));
      assertThat(main.getEnv())
          .extracting(variable -> variable.getName() + "=" + variable.getValue())
          .containsExactly(variables.split(" ", -1));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mpirun, -x, A=b, -n, "6", solve                | mpirun's -n 6
          mpirun, --map-by, node, solve                  | mpirun's --map-by node
          mpirun, --tag-output, solve                    | mpirun's --tag-output
          mpirun, -mca, rmaps_base_mapping_policy, a, b  | mpirun's -mca rmaps_base_mapping_policy a
          mpirun, -mca, mca_base_env_list, A=b, solve    | mpirun's -mca mca_base_env_list A=b
          mpirun, solve, --hosts=/etc/mpi/hostfile       | has no /etc/mpi/
          mpirun, -x, HOSTS=/etc/mpi/hostfile, solve     | has no /etc/mpi/
          mpirun, mesh, ":", solve                       | exactly one program
          mpirun, -x                                     | exactly one program
          sh, -c, "mesh && mpirun solve"                 | more than one mpirun
          sh, -c, "mpirun solve *.dat"                   | more than one mpirun
          """)
  void anyOtherCommandStaysAsItIsAndTheReasonIsSaid(String words, String reason)
      throws IOException {
    Conversion conversion = convertLine("args: [" + words + "]");
    MpiJob job = nativeJob(conversion);
    Role role = JobDescription.of(job).roleOf(0);

    assertThat(job.getSpec().launch()).isEqualTo(MpiJobSpec.Launch.Mpirun);
    assertThat(String.join(", ", role.commandLine())).isEqualTo(words.replace("\"", ""));
    assertThat(role.mainContainer().getEnv()).extracting("name").containsExactly("STEPS");
    assertThat(conversion.notes()).singleElement().asString().endsWith(reason + ".");
  }

  @ParameterizedTest
  @CsvSource({"OMPI_MCA_rmaps_base_mapping_policy,ppr:1:node", "HOSTS,/etc/mpi/hostfile"})
  void aVariableMayNeedMpirunToo(String name, String value) throws IOException {
    String variable = "%s, value: '%s'".formatted(name, value);
    Conversion conversion = convert(JOB.replace("STEPS, value: \"9\"", variable));

    assertThat(nativeJob(conversion).getSpec().launch()).isEqualTo(MpiJobSpec.Launch.Mpirun);
    assertThat(conversion.notes()).singleElement().asString().contains("spec.launch: is Mpirun");
  }

  @Test
  void aReplacedVariableStaysForThoseThatReferToIt() throws IOException {
    String job =
        JOB.replace("\"9\"}", "\"9\"}, {name: LAST, value: $(STEPS)}")
            .replace("[mpirun,", "[mpirun, -x, STEPS=3,");

    assertThat(JobDescription.of(nativeJob(convert(job))).roleOf(0).mainContainer().getEnv())
        .extracting(variable -> variable.getName() + "=" + variable.getValue())
        .containsExactly("STEPS=9", "LAST=$(STEPS)", "STEPS=3");
  }

  @Test
  void textThatKubectlWouldMisreadIsQuoted() throws IOException {
    assertThat(convert(JOB).yaml())
        .contains("- 'y'", "- '1e3'", "- '0o7'", "- 'on'", "pods: 3\n", "cpu: 0.5\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: launcher | resources: {limits: {cpu: 1}} | spec.mpiReplicaSpecs.Launcher.template.spec.containers[0].resources: is left out
          name: worker   | env: [{name: STEPS, value: x}] | containers[0].env[STEPS]: is left out
          name: worker   | args: [], readinessProbe: {tcpSocket: {port: 22}} | readinessProbe: is left out
          name: worker   | env: [{name: HEAD, value: solve-worker-0}] | names a pod
          """)
  void whatIsLostIsSaid(String anchor, String fields, String note) throws IOException {
    String indent = "\n" + " ".repeat(14);
    String added = indent + fields.replaceFirst("], ", "]" + indent);
    assertThat(convert(JOB.replace(anchor, anchor + added)).notes())
        .singleElement()
        .asString()
        .startsWith("solve: ")
        .contains(note);
  }

  @Test
  void aWorkersOwnSetUpIsNamed() throws IOException {
    assertThat(
            convert(JOB.replace("[/usr/sbin/sshd, -De]", "[sh, -c, 'fetch && sshd -D']")).notes())
        .singleElement()
        .asString()
        .endsWith("init container: sh -c fetch && sshd -D");
  }

  @Test
  void queuesAreCarriedOver() throws IOException {
    Conversion conversion =
        convert(
            JOB.replace("app: solver", "kueue.x-k8s.io/queue-name: main")
                .replace(
                    "suspend: true",
                    "suspend: true, schedulingPolicy: {queue: big, minAvailable: 2}")
                .replace("slotsPerWorker: 4", "runLauncherAsWorker: true")
                .replace("\"12\"", "\"4\""));
    MpiJobSpec spec = nativeJob(conversion).getSpec();
    assertThat(spec.pods()).isEqualTo(4);
    assertThat(spec.suspend()).isNull();
    assertThat(spec.scheduling().gang()).isEqualTo(SchedulingSpec.Gang.Volcano);
    assertThat(conversion.yaml()).contains("scheduling.volcano.sh/queue-name: big");
    assertThat(conversion.notes())
        .extracting(note -> note.split(": ", -1)[1])
        .containsExactly("spec.runPolicy.suspend", "spec.runPolicy.schedulingPolicy.minAvailable");
  }

  @Test
  void otherObjectsAreKept() throws IOException {
    String yaml =
        convert("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: input}\n---\n" + JOB).yaml();
    assertThat(ManifestReader.read(yaml.getBytes(UTF_8), "converted").otherObjects())
        .containsExactly("ConfigMap/input");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slotsPerWorker | slotPerWorker | spec.slotPerWorker: unknown field (did you mean slotsPerWorker?)
          v2beta1        | v1            | apiVersion: must be kubeflow.org/v2beta1, not kubeflow.org/v1
          kind: MPIJob   | kind: TFJob   | no MPIJob of kubeflow.org/v2beta1: it has TFJob of kubeflow.org/v2beta1
          name: solve,   | ''            | metadata.name: is required
          Launcher:      | Chief:        | spec.mpiReplicaSpecs.Launcher: is required
          """)
  void aMistakeIsNamed(String right, String wrong, String message) {
    assertThatThrownBy(() -> convert(JOB.replace(right, wrong)))
        .isInstanceOf(InvalidJobException.class)
        .hasMessage(folder.resolve("job.yaml") + ": " + message);
  }
}

package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several jobs at once, for a user who has the role {@code edit}. */
@ClusterTest
class SweepsTest {
  private static final String SWEEP = "rankwire.dev/sweep=sizes";
  private static final String KUBEFLOW_JOB =
      """
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {name: other, labels: {team: sea}}
      spec:
        runPolicy: {suspend: true}
        mpiReplicaSpecs:
          Launcher:
            template:
              spec:
                securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
                containers:
                  - name: launcher
                    image: rankwire/examples:dev
                    command: [echo, launched]
                    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      """;

  @TempDir Path folder;

  @Test
  void aSweepShipsOnceAndReportsItsOneFailingMember(Cluster cluster, Sandbox sandbox)
      throws IOException {
    Editor editor = new Editor(sandbox, folder);
    Files.write(folder.resolve("input"), new byte[2 << 20]);
    Files.writeString(
        folder.resolve("size.sh"),
        "echo $(($(wc -c <input) * N)) >product; echo tried $N; [ $N != 2 ] || exit 9");

    Result submit =
        editor.rankwire(
            "submit",
            "size.sh",
            "--name=sizes",
            "--sweep=N=1..3",
            "--file=input",
            "--fetch=product:out");

    assertThat(submit.status()).as(submit.output()).isEqualTo(1);
    assertThat(submit.stderr()).containsOnlyOnce("shipped").contains("1 failed, 2 succeeded");
    assertThat(submit.stdout()).contains("[sizes-2] tried 3\n");
    for (int index = 0; index < 3; index++) {
      assertThat(folder.resolve("out/sizes-" + index + "/product"))
          .hasContent(Integer.toString((index + 1) * (2 << 20)));
    }
    Result wait = editor.rankwire("wait", "-l", SWEEP);
    assertThat(wait.status()).isEqualTo(1);
    assertThat(wait.stdout())
        .matches(
            "sizes-0 +Succeeded +N=1 .*\nsizes-1 +Failed +N=2 .*status 9.*\nsizes-2 +Succeeded +N=3 .*\n");
    new TestJob(cluster, sandbox, "never", "true")
        .spec("suspend: true")
        .apply()
        .until(Phase.Suspended);
    Result early = editor.rankwire("wait", "never", "mpijob/sizes-1");
    assertThat(early.status()).isEqualTo(1);
    assertThat(early.stdout()).matches("never +Suspended .*\nsizes-1 +Failed .*\n");
    assertThat(editor.rankwire("logs", "-l", "sweep.rankwire.dev/N=2").orThrow())
        .startsWith("[sizes-1] tried 2\n")
        .doesNotContain("sizes-0");

    assertThat(editor.rankwire("delete", "-l", SWEEP, "--phase=Succeeded").orThrow())
        .isEqualTo("mpijob.rankwire.dev/sizes-0 deleted\nmpijob.rankwire.dev/sizes-2 deleted\n");
    assertThat(sandbox.kubectl("get", "replicasets", "-o", "name").orThrow()).hasLineCount(1);
    editor.rankwire("delete", "--older-than=1s").orThrow();
    Cluster.await("the files to go with the last job")
        .until(() -> sandbox.kubectl("get", "secrets,services,replicasets").orThrow().isEmpty());
  }

  @Test
  void theCommandsWorkOnAKubeflowJob(Sandbox sandbox) {
    Editor editor = new Editor(sandbox, folder);
    sandbox.apply(KUBEFLOW_JOB).orThrow();

    assertThat(editor.rankwire("wait", "mpijob/other", "--timeout=1s").status()).isEqualTo(124);
    editor.rankwire("resume", "other").orThrow();
    assertThat(editor.rankwire("logs", "-f", "-l", "team=sea").orThrow())
        .contains("[other] launched\n");
    assertThat(editor.rankwire("wait", "-l", "team=sea").orThrow())
        .matches("other +Succeeded .*\n");
    assertThat(editor.rankwire("delete", "--phase=Succeeded").orThrow())
        .isEqualTo("mpijob.kubeflow.org/other deleted\n");
  }
}

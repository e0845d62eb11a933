package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code launch: Mpirun} under {@code rankwire run}, where pod N has the address 127.0.0.(N+1). */
class MpirunTest {
  @RegisterExtension final Workspace work = new Workspace();

  /** The test's folder is the account's home too, so remote commands start in it. */
  private Launch run(String spec, String container) throws IOException {
    work.write("job.yaml", RunTest.manifest("launch: Mpirun\n" + spec, container));
    String folder = work.file("").toString();
    Files.createDirectory(work.file("tmp"));
    return work.start(
        Map.of("HOME", folder, "TMPDIR", folder + "/tmp"),
        List.of(Workspace.RANKWIRE, "run", "-f", "job.yaml"));
  }

  private Launch runScript(String spec, String script) throws IOException {
    return run(spec, "command: " + work.script(script));
  }

  @Test
  void theStandInCarriesStreamsSignalsAndStatus() throws Exception {
    work.write(".bashrc", "export FROM_BASHRC=yes\n");
    Launch job =
        runScript(
            "pods: 2\nranksPerPod: 3",
            """
            other=127.0.0.2
            echo hosts $(cat $RANKWIRE_HOSTFILE $HYDRA_HOST_FILE $PRTE_MCA_prte_default_hostfile)
            ssh -x -o BatchMode=yes -p2222 me@$other -q echo '$FROM_BASHRC' "'é  \\$'" '${SSH_CONNECTION#* }'
            ssh $other 'echo out; echo err >&2; exit 7' 2>errors; echo status $? $(cat errors)
            ssh $other "ssh 127.0.0.1 'echo back \\$SSH_CLIENT'"
            echo 'echo a script' | ssh $other
            printf 'one\\ntwo\\n' | while read word; do ssh -n $other echo $word; done
            head -c 3000000 /dev/urandom >data; ssh $other cat <data | cmp - data && echo intact
            ssh $other echo $(seq 5000) | wc -w
            ssh $other yes | head -1
            ssh -f $other 'until [ -e go ]; do sleep 0.05; done; touch went'; touch go; await went

            ssh $other 'trap "echo caught; exit 9" USR1; touch armed; while :; do sleep 0.05; done' &
            await armed; kill -USR1 $!; wait $!; echo status $?
            ssh $other 'echo $$ >pid.new; mv pid.new pid; exec sleep 1000' &
            await pid; kill -KILL $!; while kill -0 $(cat pid) 2>/dev/null; do sleep 0.05; done
            echo killed

            ssh 127.0.0.3 true 2>&1; echo status $?
            ssh -L 1:a:2 $other 2>&1; echo status $?
            until [ $(ls $RANKWIRE_AGENT_MPIRUN_FOLDER/calls) = requests ]; do sleep 0.05; done 2>/dev/null
            """);
    assertThat(job.expectStatus(0).output())
        .isEqualTo(
            """
            hosts 127.0.0.1 127.0.0.2 127.0.0.1:3 127.0.0.2:3 localhost slots=6
            yes é  $ 0 127.0.0.2 22
            out
            status 7 err
            back 127.0.0.2 0 22
            a script
            one
            two
            intact
            5000
            y
            caught
            status 9
            killed
            ssh: 127.0.0.3 is not a pod of this job. $RANKWIRE_HOSTFILE lists its hosts.
            status 255
            ssh: Rankwire's stand-in only runs commands, so it has no option -L
            status 255
            """);
    assertThat(work.file("tmp")).isEmptyDirectory();
  }

  @Test
  void aReaderThatHasStoppedHoldsUpOnlyItsOwnWriter() throws Exception {
    Launch job =
        runScript(
            "pods: 2",
            """
            ssh 127.0.0.2 'head -c 5000000 /dev/zero; touch written' | {
              head -c 1 >/dev/null; touch begun; await go; wc -c >/dev/null; } &
            await begun
            head -c 10000000 /dev/zero | ssh 127.0.0.2 cat | wc -c
            ls written 2>/dev/null; touch go; wait; ls written
            echo last words; exit 3
            """);
    assertThat(job.expectStatus(3).output()).isEqualTo("10000000\nwritten\nlast words\n");
    assertThat(job.remarks()).last().isEqualTo("rankwire: pod 0: exited with status 3");
  }

  @Test
  void aScriptCallsMpiexecAcrossThePodsAgainAfterAFailure() throws Exception {
    List<String> rank =
        work.script(
            """
            init; put from$PMI_RANK $RANKWIRE_POD_IP; pmi barrier_in
            echo $PMI_RANK/$PMI_SIZE of $RANKWIRE_LOCAL_SIZE $(get from2) $1 $SET ${PWD##*/} $(cat)
            pmi finalize
            """);
    Launch job =
        runScript(
            "pods: 2\nranksPerPod: 2",
            """
            rankwire mpiexec sh -c '[ $PMI_RANK != 3 ] || exit 5; sleep 1000'; echo status $?
            rankwire mpiexec -ppn 1 -n 3 true; echo status $?
            mkdir inner; cd inner; export SET=set
            echo input | rankwire mpiexec -n 1 %1$s a : -n 2 %1$s b | sort
            """
                .formatted(String.join(" ", rank)));
    assertThat(job.expectStatus(0).output())
        .isEqualTo(
            """
            status 5
            status 2
            0/3 of 2 127.0.0.2 a set inner input
            1/3 of 2 127.0.0.2 b set inner
            2/3 of 1 127.0.0.2 b set inner
            """);
    assertThat(job.errors())
        .containsOnlyOnce("rankwire: rank 3: exited with status 5")
        .contains("3 ranks do not fit this job's 2 pods with -ppn 1");
  }

  @Test
  void ranksGetTheGracePeriodThoughTheScriptDiesAtOnce() throws Exception {
    List<String> rank =
        work.script(
            "trap 'await go; touch saved$PMI_RANK; exit' TERM; echo ready; while :; do forever; done");
    Launch job =
        runScript(
            "pods: 2", "echo $$ >pid; rankwire mpiexec " + String.join(" ", rank) + "; echo no");
    job.awaitOutput("ready", 2).signal("TERM");
    long script = Long.parseLong(Files.readString(work.file("pid")).strip());
    Launch.eventually().until(() -> ProcessHandle.of(script).isEmpty());
    work.write("go", "");
    job.expectStatus(143);
    assertThat(work.file("saved0")).exists();
    assertThat(work.file("saved1")).exists();
  }

  @Test
  void commandsWaitUntilAWorkersOwnScriptReachesSshd() throws Exception {
    work.write(
        "launcher.sh",
        """
        until [ -e preparing ]; do sleep 0.05; done
        ssh 127.0.0.2 ls prepared &
        until [ -e $RANKWIRE_AGENT_MPIRUN_FOLDER/calls/$!.words ]; do sleep 0.05; done
        ssh localhost touch go; wait
        """);
    String command =
        "[ ${RANKWIRE_AGENT_MPIRUN_FOLDER##*-} = 0 ] && /usr/sbin/sshd -f missing"
            + " && exec sh launcher.sh; touch preparing;"
            + " until [ -e go ]; do sleep 0.05; done; touch prepared; /usr/sbin/sshd -De; touch wrong";
    Launch job =
        run(
            "pods: 2",
            "command: [sh, -c, '%s'], env: [{name: RANKWIRE_AGENT_OWN_COMMAND, value: 'true'}]"
                .formatted(command));
    assertThat(job.expectStatus(0).output()).isEqualTo("prepared\n");
    assertThat(work.file("wrong")).doesNotExist();
  }
}

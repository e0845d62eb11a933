package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.manifest.ManifestReader;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a user of kubectl expects of the commands, and what they then ask of the API server. */
class KubectlConventionsTest {
  private static final String JOBS = "/apis/rankwire.dev/v1/namespaces/sea/mpijobs";

  @RegisterExtension final Workspace here = new Workspace();
  @AutoClose final CannedCluster cluster;

  KubectlConventionsTest() throws IOException {
    cluster = new CannedCluster();
  }

  @BeforeEach
  void haveTwoJobs() throws IOException {
    here.write("config", cluster.kubeconfig());
    cluster.answer(
        "GET " + JOBS,
        200,
        "{'apiVersion':'rankwire.dev/v1','kind':'MPIJobList','items':[%s,%s]}"
            .formatted(job("ebb"), job("flood")));
    for (String name : List.of("ebb", "flood")) {
      cluster.answer("GET " + JOBS + "/" + name, 200, job(name));
      cluster.answer("DELETE " + JOBS + "/" + name, 200, job(name));
    }
  }

  private static String job(String name) {
    return """
    {'apiVersion': 'rankwire.dev/v1', 'kind': 'MPIJob',
     'metadata': {'name': '%s', 'namespace': 'sea', 'uid': '1', 'generation': 1,
                  'creationTimestamp': '2026-01-01T00:00:00Z'},
     'spec': {'template': {'spec': {'containers': [{'name': 'main', 'command': ['π']}]}}},
     'status': {'observedGeneration': 1, 'phase': 'Running'}}
    """
        .formatted(name);
  }

  private Launch rankwire(Map<String, String> variables, String... words) throws IOException {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(Map.of("KUBECONFIG", here.file("config").toString(), "NO_PROXY", "127.0.0.1"));
    return here.start(all, Workspace.join(List.of(Workspace.RANKWIRE), List.of(words)));
  }

  @Test
  void severalJobsAreOneListInAnyLocaleAndADryRunOnlyReads() throws Exception {
    Launch suspend =
        rankwire(Map.of("LC_ALL", "C"), "-nsea", "suspend", "--all", "--dry-run", "-o", "yaml");

    String printed = suspend.expectStatus(0).output();
    assertThat(ManifestReader.read(printed.getBytes(UTF_8), "the output").jobs())
        .hasSize(2)
        .allMatch(job -> job.getSpec().suspend());
    assertThat(printed).contains("π");
    assertThat(cluster.requests()).allMatch(request -> request.startsWith("GET "));
  }

  @Test
  void aSelectorChoosesTheJobsAndAnEmptyOneChoosesNone() throws Exception {
    rankwire(Map.of(), "delete", "-l", "").expectStatus(2);
    assertThat(cluster.requests()).isEmpty();

    assertThat(rankwire(Map.of(), "delete", "-l", "team=ocean").expectStatus(0).output())
        .isEqualTo("mpijob.rankwire.dev/ebb deleted\nmpijob.rankwire.dev/flood deleted\n");
    assertThat(cluster.requests())
        .startsWith("GET " + JOBS + "?labelSelector=team=ocean")
        .contains("DELETE " + JOBS + "/ebb", "DELETE " + JOBS + "/flood");
  }

  @Test
  void anAgeAloneChoosesOnlyJobsThatFinishedLongAgo() throws Exception {
    String finished = "'Succeeded', 'completionTime': '%s'";
    Map<String, String> jobs =
        Map.of(
            "running", job("running"),
            "recent", job("recent").replace("'Running'", finished.formatted(Instant.now())),
            "old", job("old").replace("'Running'", finished.formatted("2026-01-01T01:00:00Z")));
    cluster.answer(
        "GET " + JOBS,
        200,
        "{'apiVersion':'rankwire.dev/v1','kind':'MPIJobList','items':[%s]}"
            .formatted(String.join(",", jobs.values())));
    jobs.forEach((name, json) -> cluster.answer("GET " + JOBS + "/" + name, 200, json));

    assertThat(rankwire(Map.of(), "delete", "--older-than=1h").expectStatus(0).output())
        .isEqualTo("mpijob.rankwire.dev/old deleted\n");
    Launch running = rankwire(Map.of(), "delete", "--older-than=1h", "--phase=Running");
    assertThat(running.expectStatus(0).output()).isEqualTo("mpijob.rankwire.dev/running deleted\n");
  }

  @Test
  void noColorWinsOverAWishForColour() throws Exception {
    Launch coloured = rankwire(Map.of("CLICOLOR_FORCE", "1"), "list");
    Launch plain = rankwire(Map.of("CLICOLOR_FORCE", "1", "NO_COLOR", "1"), "list");

    assertThat(plain.expectStatus(0).output()).contains("ebb     Running").doesNotContain("\033");
    assertThat(coloured.expectStatus(0).output()).contains("\033[36mRunning\033[0m");
  }

  @Test
  void submitExplainsThatDashNIsNotTheNumberOfRanks() throws Exception {
    cluster.answer(
        "POST /api/v1/namespaces/4/configmaps",
        403,
        "{'kind':'Status','apiVersion':'v1','code':403,'message':'it is forbidden'}");
    String sum = Workspace.PROGRAMS.resolve("Sum.java").toString();

    assertThat(rankwire(Map.of(), "submit", "-n", "4", sum).expectStatus(1).errors())
        .startsWith("rankwire: it is forbidden. Here -n is the namespace")
        .hasLineCount(1);
  }

  @Test
  void completionKnowsContextsAndJobs() throws Exception {
    Launch contexts = rankwire(Map.of(), "__complete", "--context", "h");
    Launch jobs = rankwire(Map.of(), "__complete", "--context=here", "logs", "-f", "f");

    assertThat(contexts.expectStatus(0).output()).isEqualTo("here\nhill\n:4\n");
    assertThat(jobs.expectStatus(0).output()).isEqualTo("flood\n:4\n");
  }
}

package dev.rankwire.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.files.Archive.Entry;
import dev.rankwire.agent.files.Archive.Kind;
import dev.rankwire.cli.CannedCluster;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.crds.MpiJob;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither object names a namespace, as when the command line has no {@code -n}. */
class SubmissionTest {
  private static final String JOBS = "/apis/rankwire.dev/v1/namespaces/sea/mpijobs";
  private static final String MAPS = "/api/v1/namespaces/sea/configmaps";
  private static final String PROGRAM =
      """
      {'apiVersion': 'v1', 'kind': 'ConfigMap',
       'metadata': {'name': 'pi-12345', 'namespace': 'sea', 'resourceVersion': '1'}}
      """;

  @AutoClose final CannedCluster cluster = new CannedCluster();

  @AutoClose
  final KubernetesClient client =
      new KubernetesClientBuilder()
          .withConfig(
              new ConfigBuilder(Config.empty())
                  .withMasterUrl(cluster.url())
                  .withNamespace("sea")
                  .withRequestRetryBackoffLimit(0)
                  .build())
          .build();

  private final Submission submission;

  SubmissionTest() throws IOException {
    Program program = new Program.Java(Entry.of(Kind.FILE, "Pi.jar", "Pi.jar", new byte[1]), "Pi");
    Delivery delivery = Delivery.of(new Shipment(program, List.of(), List.of()), "pi-12345");
    MpiJob job = new JobTemplate(new JobOptions(), delivery, List.of(), false, false).job("pi");
    submission = new Submission(new Jobs(client), List.of(job), delivery.object());
    cluster.answer("POST " + MAPS, 201, PROGRAM);
    cluster.answer("PUT " + MAPS + "/pi-12345", 200, PROGRAM);
    cluster.answer("POST " + JOBS, 201, jobMounting("pi-12345"));
    cluster.answer("GET " + JOBS + "/pi", 200, jobMounting("pi-12345"));
  }

  private static String jobMounting(String configMap) {
    return """
    {'apiVersion': 'rankwire.dev/v1', 'kind': 'MPIJob',
     'metadata': {'name': 'pi', 'namespace': 'sea', 'uid': '7'},
     'spec': {'template': {'spec': {'volumes': [{'configMap': {'name': '%s'}}]}}}}
    """
        .formatted(configMap);
  }

  private void submit() {
    try (submission) {
      submission.create();
      submission.keep();
    }
  }

  private List<String> deletionsAfterAFailureOf(String request, int code) {
    cluster.answer(request, code, "{'kind':'Status','apiVersion':'v1','code':" + code + "}");
    assertThatThrownBy(this::submit)
        .isInstanceOfSatisfying(
            KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(code));
    return cluster.requests().stream()
        .filter(each -> each.startsWith("DELETE "))
        .map(each -> each.substring(each.lastIndexOf('/') + 1))
        .toList();
  }

  @Test
  void theProgramIsThereBeforeTheJobWhichThenOwnsIt() {
    submit();

    assertThat(submission.jobs().getFirst().getMetadata().getUid()).isEqualTo("7");
    assertThat(cluster.requests())
        .containsExactly("POST " + MAPS, "POST " + JOBS, "PUT " + MAPS + "/pi-12345");
  }

  @Test
  void anInterruptedSubmissionLeavesNothing() {
    submission.create();
    submission.close();

    assertThat(cluster.requests())
        .endsWith("DELETE " + JOBS + "/pi", "DELETE " + MAPS + "/pi-12345");
    assertThatThrownBy(submission::keep).hasMessageContaining("nothing was submitted");
  }

  @Test
  void aRefusedProgramMakesNoJob() {
    assertThat(deletionsAfterAFailureOf("POST " + MAPS, 403)).isEmpty();
    assertThat(cluster.requests()).containsExactly("POST " + MAPS);
  }

  @Test
  void aRefusedJobTakesItsProgramAway() {
    assertThat(deletionsAfterAFailureOf("POST " + JOBS, 403)).containsExactly("pi-12345");
  }

  @ParameterizedTest
  @ValueSource(ints = {409, 504})
  void aJobThatWasCreatedDespiteAnErrorGoesBeforeItsProgram(int code) {
    assertThat(deletionsAfterAFailureOf("POST " + JOBS, code)).containsExactly("pi", "pi-12345");
  }

  @Test
  void anotherJobOfThatNameIsLeftAlone() {
    cluster.answer("GET " + JOBS + "/pi", 200, jobMounting("pi-other"));

    assertThat(deletionsAfterAFailureOf("POST " + JOBS, 409)).containsExactly("pi-12345");
  }

  @Test
  void theProgramStaysWhileTheJobMightExist() {
    cluster.answer("GET " + JOBS + "/pi", 503, "{}");

    assertThat(deletionsAfterAFailureOf("POST " + JOBS, 504)).isEmpty();
  }

  @Test
  void aJobThatCannotOwnItsProgramIsWithdrawn() {
    assertThat(deletionsAfterAFailureOf("PUT " + MAPS + "/pi-12345", 403))
        .containsExactly("pi", "pi-12345");
  }
}

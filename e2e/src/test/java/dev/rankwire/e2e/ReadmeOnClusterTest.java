package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands name no namespace, so this is the one test that uses {@code default}. */
@ClusterTest
record ReadmeOnClusterTest(Cluster cluster) {
  @BeforeEach
  @AfterEach
  void deleteTheJobs() {
    cluster.kubectl("delete", "rwjob", "--all", "--cascade=foreground").orThrow();
  }

  @Test
  void theCommandsPrintTheirResultsInTurn() {
    assertThat(Readme.commandsAmong(Readme.ON_THE_CLUSTER)).hasSize(Readme.ON_THE_CLUSTER.size());
    for (String command : Readme.commandsAmong(Readme.ON_THE_CLUSTER)) {
      assertThat(Readme.paste(command)).as(command).contains(Readme.ON_THE_CLUSTER.get(command));
    }

    deleteTheJobs();
    assertThat(cluster.kubectl("get", "configmaps", "-o", "name").orThrow()).doesNotContain("/pi-");
  }
}

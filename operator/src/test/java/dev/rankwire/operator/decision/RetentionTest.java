package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJob;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.kind.NativeJob;
import dev.rankwire.operator.kind.TimeToLive;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long a finished job and its pods stay. */
class RetentionTest {
  private static final String TTL = "ttlSecondsAfterFinished: 60";

  private static NativeJob stored(String fields, World world) {
    MpiJob job = Jobs.resource("heat", fields);
    job.getMetadata().setGeneration(world.generation);
    job.setStatus(world.status);
    return new NativeJob(job);
  }

  @ParameterizedTest
  @CsvSource({"'', 100", "podRetentionSeconds: 5, 5", "podRetentionSeconds: 500, 500"})
  void aJobsOwnPodRetentionWinsOverTheCharts(String fields, int seconds) {
    World world = World.running(fields);
    world.job = world.job.withDefaultPodRetention(Duration.ofSeconds(100));
    world.pods.getFirst().succeed();

    world.after(seconds - 1);
    assertThat(world.pods).hasSize(1);
    world.after(1);
    assertThat(world.pods).isEmpty();
  }

  @Test
  void aJobExpiresOnlyOnceItHasFinishedAndNoEditWaits() {
    World world = World.running(TTL);
    world.after(1000);
    assertThat(TimeToLive.expiry(stored(TTL, world))).isEmpty();

    world.pods.getFirst().succeed();
    world.after(0);
    assertThat(TimeToLive.expiry(stored(TTL, world))).contains(world.now.plusSeconds(60));
    assertThat(TimeToLive.expiry(stored("", world))).isEmpty();

    world.edit(Jobs.job("runId: 2, " + TTL));
    assertThat(TimeToLive.expiry(stored(TTL, world))).as("before the edit is seen").isEmpty();
    world.after(0);
    assertThat(TimeToLive.expiry(stored(TTL, world))).as("in the new run").isEmpty();
  }

  @Test
  void onlyAJobThatAGitOpsToolWouldCreateAnewIsWarned() {
    World world = World.pending("");
    NativeJob expiring = stored(TTL, world);
    NativeJob lasting = stored("", world);
    assertThat(TimeToLive.warning(expiring)).isEmpty();

    expiring.metadata().getAnnotations().put("argocd.argoproj.io/tracking-id", "app");
    lasting.metadata().getAnnotations().put("argocd.argoproj.io/tracking-id", "app");
    assertThat(TimeToLive.warning(expiring)).isPresent();
    assertThat(TimeToLive.warning(lasting)).isEmpty();
  }
}

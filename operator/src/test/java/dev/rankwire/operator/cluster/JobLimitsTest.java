package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobLimitsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1500  | 1     | 200000 | ''
          10000 | 1     | 50000  | ''
          10000 | 1     | 60000  | the job's pods together would take 574 MiB, and the limit is 512
          1     | 1     | 520000 | ''
          1     | 1     | 530000 | the pod template takes 518 KiB, and the limit is 512
          1     | 9990  | 1      | ''
          1     | 10000 | 1      | the pod template has 10008 fields and list items, and the limit is 10000
          """)
  void aJobPastALimitIsToldWhich(int pods, int arguments, int length, String refusal) {
    JobDescription job = Jobs.job("pods: " + pods);
    job.roleOf(0)
        .template()
        .getSpec()
        .getContainers()
        .getFirst()
        .setArgs(Collections.nCopies(arguments, "x".repeat(length)));

    assertThat(JobLimits.excessOf(job).orElse("").replaceFirst("\\. Move.*", ""))
        .isEqualTo(refusal);
  }

  private final Map<String, Integer> unfinished = new HashMap<>();
  private int finished;

  /** Holds 128 pods, of which 64 may be unfinished. */
  private final JobLimits limits =
      new JobLimits(
          1 << 20,
          () -> finished + unfinishedPods(),
          this::unfinishedPods,
          job -> unfinished.getOrDefault(job.getUid(), 0));

  private long unfinishedPods() {
    return unfinished.values().stream().mapToLong(count -> count).sum();
  }

  @Test
  void podsThatAreBeingCreatedCountOnce() {
    assertThat(limits.reserve(job("first"), 0, 40)).isEmpty();
    assertThat(limits.reserve(job("second"), 0, 25).map(StatusReason::reason))
        .contains(Reason.TooManyPods);
    unfinished.put("first", 30);
    assertThat(limits.reserve(job("second"), 0, 25).orElseThrow().message())
        .contains("64 unfinished pods");
    assertThat(limits.reserve(job("second"), 0, 24)).isEmpty();
    limits.release(job("second"));
    limits.release(job("first"));
    assertThat(limits.reserve(job("third"), 0, 34)).isEmpty();
  }

  @Test
  void finishedPodsTakeRoomToo() {
    finished = 100;

    assertThat(limits.reserve(job("first"), 0, 29).orElseThrow().message())
        .contains("128 pods", "Delete finished jobs");
    assertThat(limits.reserve(job("first"), 0, 28)).isEmpty();
  }

  private static ObjectMeta job(String uid) {
    return new ObjectMetaBuilder().withUid(uid).build();
  }
}

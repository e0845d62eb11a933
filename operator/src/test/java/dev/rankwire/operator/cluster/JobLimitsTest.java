package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.Remark;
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

  @Test
  void podsThatAreBeingCreatedCountOnce() {
    Map<String, Integer> cached = new HashMap<>(Map.of("finished", 28));
    JobLimits limits =
        new JobLimits(
            1 << 20,
            () -> cached.values().stream().mapToLong(count -> count).sum(),
            job -> cached.getOrDefault(job.getUid(), 0));
    assertThat(limits.maxPods()).isEqualTo(128);

    assertThat(limits.reserve(job("first"), 0, 60)).isEmpty();
    assertThat(limits.reserve(job("second"), 0, 41).map(Remark::reason)).contains("TooManyPods");
    cached.put("first", 50);
    assertThat(limits.reserve(job("second"), 0, 41)).isPresent();
    assertThat(limits.reserve(job("second"), 0, 40)).isEmpty();
    limits.release(job("second"));
    limits.release(job("first"));
    assertThat(limits.reserve(job("third"), 0, 50)).isEmpty();
  }

  private static ObjectMeta job(String uid) {
    return new ObjectMetaBuilder().withUid(uid).build();
  }
}

package dev.rankwire.operator.pod;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaDemandTest {
  private static final LimitRange DEFAULTS =
      Jobs.YAML.unmarshal(
          "spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}, default: {cpu: 300m}}]}",
          LimitRange.class);
  private static final RuntimeClass SANDBOX =
      Jobs.YAML.unmarshal(
          "metadata: {name: kata}\noverhead: {podFixed: {cpu: 250m, memory: 1Gi}}",
          RuntimeClass.class);

  private static QuotaDemand twoPods(String pod, String quota) {
    ResourceQuota parsed =
        Jobs.YAML.unmarshal("metadata: {name: q}\n" + quota, ResourceQuota.class);
    return new QuotaDemand(
            new NamespacePolicy(List.of(DEFAULTS), List.of(SANDBOX), List.of(parsed)))
        .add(Jobs.YAML.unmarshal(pod, PodSpec.class), 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                     | {}                                  | pods: 1                   | pods=2
          ''                     | {}                                  | cpu: 1m                   | cpu=200m
          ''                     | {}                                  | limits.cpu: 1m            | limits.cpu=600m
          ''                     | {resources: {limits: {cpu: 2}}}     | requests.cpu: 1           | requests.cpu=4
          ''                     | {resources: {limits: {a.io/b: 2}}}  | requests.a.io/b: 1        | requests.a.io/b=4
          runtimeClassName: kata | {}                                  | cpu: 1m                   | cpu=700m
          runtimeClassName: kata | {}                                  | requests.memory: 1Gi      | requests.memory=2Gi
          """)
  void countsWhatTheApiServerWould(String field, String container, String hard, String need) {
    QuotaDemand demand =
        twoPods(
            "containers: [%s]\n%s".formatted(container, field),
            "spec: {}\nstatus: {hard: {%s}}".formatted(hard));
    assertThat(demand.beyondTheLimit().orElseThrow().message()).contains("need " + need + ",");
  }

  @Test
  void whatOthersUseCountsOnlyAgainstWhatIsFree() {
    QuotaDemand demand =
        twoPods(
            "containers: [{}]", "spec: {}\nstatus: {hard: {count/pods: 3}, used: {count/pods: 2}}");
    assertThat(demand.beyondTheLimit()).isEmpty();
    assertThat(demand.beyondWhatIsFree())
        .contains(
            new QuotaDemand.Excess(
                "exceeded quota: q: the pods need count/pods=2, and the limit is 3, of which 2 is used",
                true));
  }

  @Test
  void aQuotaWithAScopeIsLeftToTheApiServer() {
    assertThat(
            twoPods("containers: [{}]", "spec: {scopes: [Terminating]}\nstatus: {hard: {pods: 0}}")
                .beyondWhatIsFree())
        .isEmpty();
  }
}

package dev.rankwire.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceMembershipTest {
  @ParameterizedTest
  @CsvSource({
    "me=false other=true, true",
    "me=false other=null, true",
    "me=true other=true, false",
    "me=false other=false, false",
    "me=false, false",
    "other=true, false",
    "me=false me=true other=true, false"
  })
  void aReplicaGivesWayOnlyWhenItIsOutAndAnotherIsIn(String readiness, boolean displaced) {
    List<EndpointSlice> slices =
        Stream.of(readiness.split(" ", -1))
            .map(
                entry ->
                    "endpoints: [{targetRef: {name: %s}, conditions: {ready: %s}}]"
                        .formatted((Object[]) entry.split("=", -1)))
            .map(slice -> Jobs.YAML.unmarshal(slice, EndpointSlice.class))
            .collect(Collectors.toCollection(ArrayList::new));
    // A Service with no pods has one slice like this.
    slices.add(Jobs.YAML.unmarshal("endpoints: null", EndpointSlice.class));

    assertThat(ServiceMembership.isDisplaced("me", slices)).isEqualTo(displaced);
  }
}

package dev.rankwire.crds.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.crds.InvalidJobException;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpansionTest {
  private static ContainerBuilder withA(String value) {
    return new ContainerBuilder().withName("main").withEnv(new EnvVar("A", value, null));
  }

  @ParameterizedTest
  @CsvSource({
    "$(A)-$(A),$1-$1",
    "$$(A),$(A)",
    "$(B),$(B)",
    "$A $(A,$A $(A",
    "$$$(A),$$1",
    "$($(A)),$($(A))",
    "a$,a$"
  })
  void expandsAsTheKubeletDoes(String text, String expanded) {
    assertThat(Expansion.of(withA("$1").withArgs(text).build()).commandLine())
        .containsExactly(expanded);
  }

  @Test
  void aVariableSeesOnlyThoseBeforeIt() {
    var container = withA("$(B)").addToEnv(new EnvVar("B", "<$(A)>", null)).build();

    assertThat(Expansion.of(container).variables().values()).containsExactly("$(B)", "<$(B)>");
  }

  @Test
  void referencesThatNeverCloseAreReadOnce() {
    String text = "$(".repeat(1 << 20);

    assertThat(Expansion.of(withA("").withArgs(text).build()).commandLine()).containsExactly(text);
  }

  @Test
  void theLimitHoldsForAllOfAPodsContainersTogether() {
    var fourMebibytes = withA("x".repeat(1 << 20)).withArgs("$(A)$(A)$(A)").build();
    PodSpec pod = new PodSpecBuilder().withContainers(fourMebibytes).build();
    Expansion.check("spec", pod);

    pod.getInitContainers().add(fourMebibytes);
    assertThatThrownBy(() -> Expansion.check("spec", pod))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageStartingWith("spec: env, command and args have more than 6 MiB");
  }
}

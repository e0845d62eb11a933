package dev.rankwire.runtime.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.JobSecretExchange;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FabricSelectionTest {
  private static final Map<String, String> NO_DEVICE = Map.of("RANKWIRE_VERBS_DEVICES", "absent");
  private static final Map<String, String> DEFAULTS = Map.of();

  private final List<String> chosen = new CopyOnWriteArrayList<>();
  private final List<String> warnings = new CopyOnWriteArrayList<>();

  @Test
  void aMachineWithoutRdmaUsesTcpQuietly() {
    run("", List.of(NO_DEVICE, NO_DEVICE));
    assertThat(chosen).containsExactly("tcp", "tcp");
    assertThat(warnings).isEmpty();
  }

  @Test
  void aJobThatPrefersRdmaIsToldOnceWhyItHasNone() {
    run("Preferred", List.of(NO_DEVICE, NO_DEVICE, NO_DEVICE));
    assertThat(chosen).containsExactly("tcp", "tcp", "tcp");
    assertThat(warnings).singleElement().asString().contains("uses TCP", "this machine has");
  }

  @Test
  void aJobThatRequiresRdmaNeverFallsBack() {
    ThreadJob.spread(2)
        .launch(
            bootstrap ->
                assertThatThrownBy(() -> open(bootstrap, "Required", NO_DEVICE))
                    .isInstanceOf(TransportException.class)
                    .hasMessageContaining("this machine has"));
  }

  @Test
  @Tag("softroce")
  void verbsIsChosenWhereItWorksForAll() {
    run("Preferred", List.of(DEFAULTS, DEFAULTS));
    assertThat(chosen).containsExactly("verbs", "verbs");
    assertThat(warnings).isEmpty();
  }

  @Test
  @Tag("softroce")
  void oneRankWithoutADeviceTakesAllToTcp() {
    run("Preferred", List.of(DEFAULTS, NO_DEVICE, DEFAULTS));
    assertThat(chosen).containsExactly("tcp", "tcp", "tcp");
    assertThat(warnings).singleElement().asString().contains("names absent");
  }

  @Test
  @Tag("softroce")
  void aMissingRouteTakesAllToTcp() {
    String index = "RANKWIRE_VERBS_GID_INDEX";
    run("Preferred", List.of(DEFAULTS, Map.of(index, "0"), Map.of(index, "1")));
    assertThat(chosen).containsExactly("tcp", "tcp", "tcp");
    assertThat(warnings).singleElement().asString().contains("no route", "rank 1", "rank 2");
  }

  private void run(String mode, List<Map<String, String>> settingsByRank) {
    ThreadJob.spread(settingsByRank.size())
        .launch(
            bootstrap -> {
              try (Transport fabric = open(bootstrap, mode, settingsByRank.get(bootstrap.rank()))) {
                chosen.add(fabric.name());
                warnings.addAll(bootstrap.warnings);
              }
            });
  }

  private static Transport open(
      ThreadBootstrap bootstrap, String mode, Map<String, String> settings) {
    Map<String, String> environment = new HashMap<>(settings);
    environment.put("RANKWIRE_RDMA_MODE", mode);
    environment.put("RANKWIRE_ADDRESS", "127.0.0.1");
    Registry registry = new Registry(environment);
    // Nobody polls, so no sink is needed.
    return new FabricSelection(
            new TransportContext(bootstrap, registry, JobSecretExchange.run(bootstrap), null))
        .open();
  }
}

package dev.rankwire.agent.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.process.SpawnException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RankLibraryTest {
  private static final String OURS =
      "/home/lib/c/preload/librankwire-mpich.so:/home/lib/c/preload/librankwire-debian.so"
          + ":/home/lib/c/preload/librankwire-mvapich.so";

  private static Map<String, String> applied(String home, Map<String, String> given) {
    Map<String, String> environment = new HashMap<>(given);
    RankLibrary.applyTo(environment, home);
    return environment;
  }

  @Test
  void withoutTheVariableNothingChanges() {
    Map<String, String> given = Map.of("LD_PRELOAD", "a.so b.so");
    assertThat(applied("/home", given)).isEqualTo(given);
  }

  @Test
  void theUsersLibrariesComeFirstAndOursOnlyOnce() {
    Map<String, String> once =
        applied("/home", Map.of("RANKWIRE_LIBRARY", "Rankwire", "LD_PRELOAD", "a.so b.so"));
    assertThat(once).containsEntry("LD_PRELOAD", "a.so:b.so:" + OURS);
    assertThat(applied("/home", once)).isEqualTo(once);
  }

  @Test
  void anMpiexecInsideAJobCanGoBackToTheImagesLibrary() {
    assertThat(applied("/home", Map.of("RANKWIRE_LIBRARY", "Image", "LD_PRELOAD", OURS)))
        .doesNotContainKey("LD_PRELOAD");
  }

  @Test
  void aFolderWithASpaceIsSearched() {
    assertThat(
            applied("/my home", Map.of("RANKWIRE_LIBRARY", "Rankwire", "LD_LIBRARY_PATH", "/opt")))
        .containsEntry("LD_LIBRARY_PATH", "/my home/lib/c/preload:/opt")
        .containsEntry("LD_PRELOAD", OURS.replace("/home/lib/c/preload/", ""));
  }

  /** The JDK that runs this test is such a distribution. */
  @Test
  void aDistributionWithoutTheLibrarySaysWhatItLacks() {
    RankLibrary.requireBuilt(Map.of("RANKWIRE_LIBRARY", "Image"));
    assertThatThrownBy(() -> RankLibrary.requireBuilt(Map.of("RANKWIRE_LIBRARY", "Rankwire")))
        .isInstanceOf(SpawnException.class)
        .hasMessageContaining("without a C compiler");
  }
}

package dev.rankwire.runtime.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.Folders;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An attempt that is frozen in the middle of a save, and wakes after its successor has begun. */
class ClaimTest {
  @TempDir Path folder;

  private static Path draftOf(Claim claim) {
    Path draft = claim.home().resolve("saving");
    Folders.create(draft);
    return draft;
  }

  @Test
  void aFinishedDraftCannotBeCommitted() {
    Claim old = Claim.take(folder, System.nanoTime());
    Path draft = draftOf(old);
    Shelf next = new Shelf(Claim.take(folder, System.nanoTime()));
    assertThatThrownBy(() -> old.whileHeld(() -> new Shelf(old).commit(draft)))
        .hasMessageContaining("superseded");
    assertThat(next.newestBelow(Long.MAX_VALUE)).isEqualTo(Shelf.NONE);
  }

  @Test
  void aPruneThatWasDueRemovesNothing() {
    Claim old = Claim.take(folder, System.nanoTime());
    Shelf shelf = new Shelf(old);
    for (int i = 0; i < 3; i++) {
      shelf.commit(draftOf(old));
    }
    Claim.take(folder, System.nanoTime());
    assertThatThrownBy(shelf::prune).isInstanceOf(MpiFailure.class);
    assertThat(shelf.pathOf(1)).isDirectory();
  }
}

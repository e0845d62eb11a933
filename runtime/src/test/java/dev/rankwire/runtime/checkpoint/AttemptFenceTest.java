package dev.rankwire.runtime.checkpoint;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.Folders;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An attempt that is frozen in the middle of a save, and wakes after its successor has begun. */
class AttemptFenceTest {
  @TempDir Path folder;

  /** For a rank that began to join, and had joined, so many minutes ago. */
  private AttemptFence take(int joining, int joined) {
    long now = System.nanoTime();
    return AttemptFence.take(folder, now - MINUTES.toNanos(joining), now - MINUTES.toNanos(joined));
  }

  private static Path draftOf(AttemptFence claim) {
    Path draft = claim.home().resolve("saving");
    Folders.create(draft);
    return draft;
  }

  @Test
  void aFinishedDraftCannotBeCommitted() {
    AttemptFence old = take(0, 0);
    Path draft = draftOf(old);
    CommittedCheckpoints next = new CommittedCheckpoints(take(0, 0));
    assertThatThrownBy(() -> old.whileHeld(() -> new CommittedCheckpoints(old).commit(draft)))
        .hasMessageContaining("superseded");
    assertThat(next.newestBelow(Long.MAX_VALUE)).isEqualTo(CommittedCheckpoints.NONE);
  }

  @Test
  void aRankThatLeftInitLateDoesNotBarTheOthersOfItsAttempt() {
    AttemptFence late = take(30, 0);
    assertThat(take(40, 20).home()).isDirectory();
    assertThat(late.home()).doesNotExist();
    assertThatThrownBy(() -> take(60, 50)).hasMessageContaining("superseded");
  }

  @Test
  void aPruneThatWasDueRemovesAndSetsAsideNothing() {
    AttemptFence old = take(0, 0);
    CommittedCheckpoints shelf = new CommittedCheckpoints(old);
    for (int i = 0; i < 3; i++) {
      shelf.commit(draftOf(old));
    }
    take(0, 0);
    assertThatThrownBy(() -> shelf.prune(_ -> {})).isInstanceOf(MpiFailure.class);
    assertThat(shelf.pathOf(1)).isDirectory();

    shelf.note(2, false);
    assertThatThrownBy(() -> shelf.prune(_ -> {})).isInstanceOf(MpiFailure.class);
    assertThat(shelf.pathOf(2)).isDirectory();
  }
}

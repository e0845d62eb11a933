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

  private static Path draftOf(AttemptFence fence) {
    Path draft = fence.ownerFolder().resolve("saving");
    Folders.create(draft);
    return draft;
  }

  @Test
  void aFinishedDraftCannotBeCommitted() {
    AttemptFence old = take(0, 0);
    Path draft = draftOf(old);
    CommittedCheckpoints next = new CommittedCheckpoints(take(0, 0));
    assertThatThrownBy(() -> old.runFenced(() -> new CommittedCheckpoints(old).commit(draft)))
        .hasMessageContaining("superseded");
    assertThat(next.newestBelow(Long.MAX_VALUE)).isEqualTo(CommittedCheckpoints.NONE);
  }

  @Test
  void aRankThatLeftInitLateDoesNotBarTheOthersOfItsAttempt() {
    AttemptFence late = take(30, 0);
    assertThat(take(40, 20).ownerFolder()).isDirectory();
    assertThat(late.ownerFolder()).doesNotExist();
    assertThatThrownBy(() -> take(60, 50)).hasMessageContaining("superseded");
  }

  @Test
  void aPruneThatWasDueRemovesAndSetsAsideNothing() {
    AttemptFence old = take(0, 0);
    CommittedCheckpoints committed = new CommittedCheckpoints(old);
    for (int i = 0; i < 3; i++) {
      committed.commit(draftOf(old));
    }
    take(0, 0);
    assertThatThrownBy(() -> committed.prune(_ -> {})).isInstanceOf(MpiFailure.class);
    assertThat(committed.pathOf(1)).isDirectory();

    committed.setValid(2, false);
    assertThatThrownBy(() -> committed.prune(_ -> {})).isInstanceOf(MpiFailure.class);
    assertThat(committed.pathOf(2)).isDirectory();
  }
}

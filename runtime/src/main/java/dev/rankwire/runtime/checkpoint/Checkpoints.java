package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.Folders;
import dev.rankwire.runtime.membership.CheckedSteps;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.Rank;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's side of saving and restoring. Every method is collective, and fails on all ranks or on
 * none. They take the progress lock themselves, and never hold it while they wait for the disk.
 */
public final class Checkpoints {
  private final Rank rank;
  private final int self;
  private final int ranks;
  private final CheckedSteps steps;
  private final AttemptFence fence;
  private final CommittedCheckpoints committed;
  private final GlobalArrays globalArrays;
  private long saves;

  /**
   * Takes a folder over from all earlier attempts.
   *
   * @param startedNanos the {@link System#nanoTime} at which this rank knew that all had joined
   */
  public Checkpoints(Rank rank, Membership members, @Nullable Path folder, long startedNanos) {
    this.rank = rank;
    self = members.communicator().rank();
    ranks = members.localSize();
    steps = new CheckedSteps(members, this::runExchange, CheckedSteps.OwnFailure.UNCHANGED);
    globalArrays = new GlobalArrays(steps, self);
    long[] taken =
        steps
            .allgather(
                2,
                mine -> {
                  Path given = absolute(folder);
                  if (self == 0) {
                    AttemptFence first =
                        AttemptFence.take(given, rank.initStartNanos(), startedNanos);
                    mine[0] = first.started();
                    mine[1] = first.token();
                  }
                })[0];
    fence = new AttemptFence(absolute(folder), taken[0], taken[1]);
    committed = new CommittedCheckpoints(fence);
    steps.onEveryRank(this::checkShared);
    cleanUp(fence::emptyOwnerFolder);
  }

  /** Returns the number of the new checkpoint. A failure leaves the earlier ones as they were. */
  public long save(RegisteredBuffers registered) {
    globalArrays.checkSavable(registered);
    // A new name each time, since other nodes may still have the last one cached.
    Path draft = fence.ownerFolder().resolve("saving-" + ++saves);
    long[] number = {CommittedCheckpoints.NONE};
    try {
      long id =
          steps.onRankZero(
              () -> {
                fence.runFenced(() -> Folders.create(draft));
                return AttemptFence.random();
              });
      steps.onEveryRank(() -> fence.runFenced(() -> write(draft, id, registered)));
      number[0] =
          steps.onRankZero(
              () -> {
                fence.runFenced(() -> number[0] = committed.commit(draft));
                return number[0];
              });
    } catch (MpiFailure e) {
      cleanUp(fence::emptyOwnerFolder);
      throw e;
    }
    prune();
    return number[0];
  }

  /**
   * Fills the buffers from the newest valid checkpoint, and returns false if none was ever saved.
   *
   * @throws MpiFailure if all are damaged. They stay where they are, so the next attempt fails too.
   */
  public boolean restore(RegisteredBuffers registered) {
    long number = newestBelow(Long.MAX_VALUE);
    if (number == CommittedCheckpoints.NONE) {
      return false;
    }
    for (; number != CommittedCheckpoints.NONE; number = newestBelow(number)) {
      VerifiedCheckpoint checkpoint = verify(number, Verification.Purpose.RESTORE);
      if (checkpoint != null) {
        globalArrays.checkSameOnAllRanks(registered);
        new Restoration(steps, self, ranks, checkpoint).run(registered);
        return true;
      }
    }
    throw new MpiFailure(
        ErrorClass.IO,
        "every checkpoint in '%s' is damaged, and the warnings name the files. Nothing was changed. Put those files back, or move the folder away to start afresh."
            .formatted(fence.folder()));
  }

  private long newestBelow(long bound) {
    return steps.onRankZero(() -> committed.newestBelow(bound));
  }

  /** What other attempts saved is read first, since only a valid checkpoint may be deleted. */
  private void prune() {
    for (long number = steps.onRankZero(committed::nextUnverified);
        number != CommittedCheckpoints.NONE;
        number = steps.onRankZero(committed::nextUnverified)) {
      VerifiedCheckpoint _ = verify(number, Verification.Purpose.PRUNE);
    }
    steps.onEveryRank(() -> cleanUp(() -> committed.prune(this::warn)));
  }

  private void write(Path draft, long id, RegisteredBuffers registered) {
    try (CheckpointFile file = CheckpointFile.create(draft, self)) {
      registered.access(() -> file.write(id, ranks, self, registered.all()));
    }
  }

  /**
   * Null if a file is damaged. All is read once before any buffer is touched, so that a restore
   * that fails leaves the program's state as it was.
   */
  private @Nullable VerifiedCheckpoint verify(long number, Verification.Purpose purpose) {
    VerifiedCheckpoint checkpoint =
        new Verification(steps, self, ranks, committed.pathOf(number), purpose).run(this::warn);
    committed.setValid(number, checkpoint != null);
    return checkpoint;
  }

  private void checkShared() {
    if (!Files.isDirectory(fence.ownerFolder())) {
      throw new MpiFailure(
          ErrorClass.NO_SUCH_FILE,
          "'%s' lacks what rank 0 has just put in it. Every pod must mount the same volume there, such as a ReadWriteMany claim, and no other job may use the folder."
              .formatted(fence.folder()));
    }
  }

  /** Rank 0 deletes old files. A failure to do so wastes space but harms nothing. */
  private void cleanUp(Runnable work) {
    try {
      if (self == 0) {
        work.run();
      }
    } catch (MpiFailure e) {
      if (e.errorClass() != ErrorClass.NO_SUCH_FILE) {
        warn("old checkpoint files remain: " + e.getMessage());
      }
    }
  }

  private void warn(String message) {
    rank.bootstrap().reportWarning(message);
  }

  /** Only the exchanges take the progress lock, so other threads go on while the disk works. */
  private void runExchange(Supplier<Schedule> collective) {
    Progress progress = rank.progress();
    progress.enter();
    try {
      Schedule exchange = collective.get().start();
      progress.await(exchange);
      MpiFailure failure = exchange.failure();
      exchange.release();
      if (failure != null) {
        throw failure;
      }
    } finally {
      progress.exit();
    }
  }

  private static Path absolute(@Nullable Path folder) {
    if (folder == null || !folder.getFileSystem().equals(Path.of("").getFileSystem())) {
      throw new MpiFailure(ErrorClass.BAD_FILE, "the folder is null, or not one of this machine");
    }
    return folder.toAbsolutePath();
  }
}

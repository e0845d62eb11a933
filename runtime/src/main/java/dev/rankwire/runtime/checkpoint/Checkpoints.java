package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.Folders;
import dev.rankwire.runtime.membership.CheckedSteps;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.Rank;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's side of saving and restoring. Every method is collective, and fails on all ranks or on
 * none. They take the progress lock themselves, and never hold it while they wait for the disk.
 */
public final class Checkpoints {
  /** Reads all of this rank's file of one checkpoint. */
  private interface FileCheck {
    CheckpointHeader read() throws DamagedCheckpointException;
  }

  /** What ranks tell each other about their files of a checkpoint. */
  private static final int VALID = 0;

  private static final int ID = 1;

  private final Rank rank;
  private final int self;
  private final int ranks;
  private final CheckedSteps steps;
  private final AttemptFence fence;
  private final CommittedCheckpoints committed;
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
      Path checkpoint = committed.pathOf(number);
      CheckpointHeader header = verify(number, () -> readValid(checkpoint));
      if (header != null) {
        steps.onEveryRank(
            () -> registered.checkFits(header, CheckpointFile.pathOf(checkpoint, self)));
        steps.onEveryRank(() -> registered.access(buffers -> load(checkpoint, header, buffers)));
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
      Path checkpoint = committed.pathOf(number);
      CheckpointHeader _ = verify(number, () -> readForPruning(checkpoint));
    }
    steps.onEveryRank(() -> cleanUp(() -> committed.prune(this::warn)));
  }

  /** The new checkpoint is committed, so an old one that cannot be read does not fail the save. */
  private CheckpointHeader readForPruning(Path checkpoint) throws DamagedCheckpointException {
    try {
      return readValid(checkpoint);
    } catch (MpiFailure e) {
      throw new DamagedCheckpointException("was refused: " + e.getMessage());
    }
  }

  private void write(Path draft, long id, RegisteredBuffers registered) {
    try (CheckpointFile file = CheckpointFile.create(draft, self)) {
      registered.access(buffers -> file.write(id, ranks, self, buffers));
    }
  }

  /**
   * This rank's header if every rank's file is valid, and else null. All is read once before any
   * buffer is touched, so that a restore that fails leaves the program's state as it was.
   */
  private @Nullable CheckpointHeader verify(long number, FileCheck check) {
    Path checkpoint = committed.pathOf(number);
    CheckpointHeader[] header = new CheckpointHeader[1];
    String[] damage = {"belongs to another checkpoint than rank 0's"};
    long[][] byRank =
        steps.allgather(
            2,
            mine -> {
              try {
                header[0] = check.read();
                mine[VALID] = 1;
                mine[ID] = header[0].id();
              } catch (DamagedCheckpointException e) {
                damage[0] = String.valueOf(e.getMessage());
              }
            });
    for (int member = 0; member < byRank.length; member++) {
      if (byRank[member][VALID] == 0 || byRank[member][ID] != byRank[0][ID]) {
        if (member == self) {
          warn(
              "skipped a checkpoint: '"
                  + CheckpointFile.pathOf(checkpoint, member)
                  + "' "
                  + damage[0]);
        }
        committed.setValid(number, false);
        return null;
      }
    }
    committed.setValid(number, true);
    return header[0];
  }

  private CheckpointHeader readValid(Path checkpoint) throws DamagedCheckpointException {
    try (CheckpointFile file = CheckpointFile.open(checkpoint, self)) {
      CheckpointHeader header = file.readHeader();
      if (header.ranks() != ranks && self == 0 && header.rank() == 0) {
        throw new MpiFailure(
            ErrorClass.NOT_SAME,
            "'%s' was saved by %d ranks, and cannot be restored by %d. Run with %d, or start afresh in another folder."
                .formatted(checkpoint, header.ranks(), ranks, header.ranks()));
      } else if (header.ranks() != ranks || header.rank() != self) {
        throw new DamagedCheckpointException(
            "is that of rank " + header.rank() + " of " + header.ranks());
      }
      file.readData(header, Map.of());
      return header;
    }
  }

  private void load(Path checkpoint, CheckpointHeader header, Map<String, Region> buffers) {
    try (CheckpointFile file = CheckpointFile.open(checkpoint, self)) {
      file.readData(header, buffers);
    } catch (DamagedCheckpointException e) {
      throw new MpiFailure(
          ErrorClass.IO,
          "'%s' changed while it was being restored, and now %s"
              .formatted(CheckpointFile.pathOf(checkpoint, self), e.getMessage()),
          e);
    }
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

package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CheckedSteps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ranks share out a checkpoint's files, however many it has, and read each of them whole. */
final class Verification {
  /** Why the files are read, which decides what a file that cannot be read means. */
  enum Purpose {
    /** It is an error, since an older checkpoint would lose work that may still be there. */
    RESTORE,
    /** It counts as damage: the new checkpoint is committed, so the save has not failed. */
    PRUNE
  }

  private interface FileWork {
    void on(CheckpointFile file) throws DamagedCheckpointException;
  }

  // What rank 0 tells of the first file. No ranks stands for a damaged one.
  private static final int RANKS = 0;
  private static final int ID = 1;
  private static final int GLOBAL_ARRAYS = 2;

  private final CheckedSteps steps;
  private final int self;
  private final int ranks;
  private final Path checkpoint;
  private final Purpose purpose;
  private final List<CheckpointHeader> headers = new ArrayList<>();
  private @Nullable String damage;

  Verification(CheckedSteps steps, int self, int ranks, Path checkpoint, Purpose purpose) {
    this.steps = steps;
    this.self = self;
    this.ranks = ranks;
    this.checkpoint = checkpoint;
    this.purpose = purpose;
  }

  /** Collective. Returns null on all ranks if a file is damaged, and then one of them warns. */
  @Nullable VerifiedCheckpoint run(Consumer<String> warn) {
    long[] first = steps.allgather(3, this::describeFirstFile)[0];
    long[][] damaged =
        steps.allgather(
            1,
            mine -> {
              for (long file = self; file < first[RANKS] && damage == null; file += ranks) {
                int rank = (int) file;
                read(rank, open -> headers.add(readWhole(open, rank, first)));
              }
              mine[0] = damage == null ? 0 : 1;
            });
    for (int member = 0; member < ranks; member++) {
      if (damaged[member][0] != 0) {
        if (member == self) {
          warn.accept("skipped a checkpoint: " + damage);
        }
        return null;
      }
    }
    VerifiedCheckpoint verified =
        new VerifiedCheckpoint(checkpoint, (int) first[RANKS], first[GLOBAL_ARRAYS] != 0, headers);
    try {
      verified.checkUsableBy(ranks);
      return verified;
    } catch (MpiFailure e) {
      if (purpose == Purpose.RESTORE) {
        throw e;
      } else if (self == 0) {
        warn.accept("skipped a checkpoint: " + e.getMessage());
      }
      return null;
    }
  }

  private void describeFirstFile(long[] mine) {
    if (self == 0) {
      read(
          0,
          file -> {
            CheckpointHeader header = file.readHeader();
            mine[RANKS] = header.ranks();
            mine[ID] = header.id();
            mine[GLOBAL_ARRAYS] = header.hasGlobalArrays() ? 1 : 0;
          });
    }
  }

  private static CheckpointHeader readWhole(CheckpointFile file, int rank, long[] first)
      throws DamagedCheckpointException {
    CheckpointHeader header = file.readHeader();
    if (header.ranks() != first[RANKS] || header.rank() != rank) {
      throw new DamagedCheckpointException(
          "is that of rank " + header.rank() + " of " + header.ranks());
    } else if (header.id() != first[ID]) {
      throw new DamagedCheckpointException("belongs to another checkpoint than rank 0's");
    }
    file.checkData(header);
    return header;
  }

  private void read(int rank, FileWork work) {
    String path = "'" + CheckpointFile.pathOf(checkpoint, rank) + "' ";
    try (CheckpointFile file = CheckpointFile.open(checkpoint, rank)) {
      work.on(file);
    } catch (DamagedCheckpointException e) {
      damage = path + e.getMessage();
    } catch (MpiFailure e) {
      if (purpose == Purpose.RESTORE) {
        throw e;
      }
      damage = path + "was refused: " + e.getMessage();
    }
  }
}

package dev.rankwire.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CheckedSteps;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** Collective checks that the ranks' blocks and shared values make up one state. */
final class GlobalArrays {
  private static final int NAMED_IN_AN_ERROR = 10;

  private final CheckedSteps steps;
  private final int self;

  GlobalArrays(CheckedSteps steps, int self) {
    this.steps = steps;
    this.self = self;
  }

  /** Throws unless all ranks have the same names, each of one kind, type and global shape. */
  void checkSameOnAllRanks(RegisteredBuffers registered) {
    List<String> mine =
        registered.global().entrySet().stream().map(GlobalArrays::describe).toList();
    CRC32C digest = new CRC32C();
    mine.forEach(description -> digest.update(description.getBytes(UTF_8)));
    long own = (long) mine.size() << Integer.SIZE | digest.getValue();
    long[][] byRank = steps.allgather(1, numbers -> numbers[0] = own);
    if (firstUnlikeRankZero(byRank) > 0) {
      steps.onEveryRank(
          () -> {
            if (own != byRank[0][0]) {
              throw new MpiFailure(
                  ErrorClass.NOT_SAME,
                  "this rank's blocks and shared values are not those of rank 0: it has %s. Every rank must register them all, with the same types and global sizes. A block may be empty."
                      .formatted(mine.stream().limit(NAMED_IN_AN_ERROR).toList()));
            }
          });
    }
  }

  /** Throws unless a checkpoint would have one value for each element of each global array. */
  void checkSavable(RegisteredBuffers registered) {
    checkSameOnAllRanks(registered);
    registered
        .global()
        .forEach(
            (name, buffer) -> {
              if (buffer.kind() == RegisteredBuffer.Kind.SHARED) {
                checkEqual(name, buffer, registered);
              } else {
                checkPartition(name, buffer);
              }
            });
  }

  private void checkEqual(String name, RegisteredBuffer value, RegisteredBuffers registered) {
    int other =
        firstUnlikeRankZero(
            steps.allgather(
                1, mine -> registered.access(() -> mine[0] = CheckpointFile.checksumOf(value))));
    if (other > 0) {
      throw new MpiFailure(
          ErrorClass.NOT_SAME,
          "the shared value \"%s\" differs between ranks 0 and %d. Make it the same on all ranks before saving, or register it as a block."
              .formatted(name, other));
    }
  }

  private void checkPartition(String name, RegisteredBuffer buffer) {
    int dimensions = buffer.array().dimensions();
    long[][] byRank = steps.allgather(2 * dimensions, mine -> buffer.block().writeTo(mine, 0));
    steps.onEveryRank(
        () -> {
          for (int other = 0; other < self; other++) {
            if (Box.readFrom(byRank[other], 0, dimensions).intersection(buffer.block()).bytes()
                > 0) {
              throw new MpiFailure(
                  ErrorClass.ARG,
                  "the blocks of \"%s\" on ranks %d and %d overlap. Each element must be in one block: give ghost cells as the halo."
                      .formatted(name, other, self));
            }
          }
        });
    long missing = buffer.array().bytes();
    for (long[] block : byRank) {
      missing -= Box.readFrom(block, 0, dimensions).bytes();
    }
    if (missing > 0) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "%d elements of \"%s\" are in no rank's block. The blocks must cover the array."
              .formatted(missing / buffer.elementBytes(), name));
    }
  }

  /** Returns 0 if there is none. */
  private static int firstUnlikeRankZero(long[][] byRank) {
    for (int rank = 1; rank < byRank.length; rank++) {
      if (byRank[rank][0] != byRank[0][0]) {
        return rank;
      }
    }
    return 0;
  }

  private static String describe(Map.Entry<String, RegisteredBuffer> named) {
    RegisteredBuffer buffer = named.getValue();
    return "\"%s\" (%s of %s, type %s)"
        .formatted(
            named.getKey(),
            buffer.kind() == RegisteredBuffer.Kind.SHARED ? "shared value" : "array",
            buffer.array().shape(buffer.elementBytes()),
            CheckpointHeader.letterOf(buffer.region()));
  }
}

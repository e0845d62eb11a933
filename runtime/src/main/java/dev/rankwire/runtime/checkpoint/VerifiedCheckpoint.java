package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.nio.file.Path;
import java.util.List;

/**
 * A checkpoint whose files are all sound. Of N ranks, rank R has read files R, R + N and so on.
 *
 * @param ranks how many saved it
 * @param hasGlobalArrays whether it has a block or a shared value
 * @param headers of the files that this rank has read, in that order
 */
record VerifiedCheckpoint(
    Path folder, int ranks, boolean hasGlobalArrays, List<CheckpointHeader> headers) {

  /** The error when {@code others} ranks need {@code what}, which belongs to single ranks. */
  MpiFailure refusalOf(int others, String what) {
    return new MpiFailure(
        ErrorClass.NOT_SAME,
        "'%s' was saved by %d ranks, and cannot be restored by %d, since %s. Run with %d, or start afresh in another folder. Only what registerBlock and registerShared saved fits any number."
            .formatted(folder, ranks, others, what, ranks));
  }

  /** Throws if nothing in it is of use to {@code others} ranks. */
  void checkUsableBy(int others) {
    if (others != ranks && !hasGlobalArrays) {
      throw refusalOf(others, "each buffer in it is one rank's own");
    }
  }
}

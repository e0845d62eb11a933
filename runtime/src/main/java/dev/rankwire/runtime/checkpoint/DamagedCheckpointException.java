package dev.rankwire.runtime.checkpoint;

/**
 * A rank's file is missing, torn or corrupt. Unlike a failure, this makes an older checkpoint be
 * tried.
 */
final class DamagedCheckpointException extends Exception {
  private static final long serialVersionUID = 1L;

  /** {@code what} follows the file's name, as in "is missing". */
  DamagedCheckpointException(String what) {
    super(what);
  }
}

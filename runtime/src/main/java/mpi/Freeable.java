package mpi;

/** A handle that the program can free. */
public interface Freeable {
  /** Frees the handle. Operations that already use it complete normally. */
  void free() throws MPIException;
}

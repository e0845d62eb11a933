package mpi;

/** A handle that the program can give back. */
public interface Freeable {
  /** Gives the handle back. Operations that already use it complete normally. */
  void free() throws MPIException;
}

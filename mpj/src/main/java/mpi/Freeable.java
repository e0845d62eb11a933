package mpi;

/** A handle. Freeing it is never needed. */
public interface Freeable {
  void free() throws MPIException;
}

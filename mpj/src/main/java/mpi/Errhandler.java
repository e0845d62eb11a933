package mpi;

/** An error handler. Whichever is set, an error throws {@link MPIException}. */
public class Errhandler {
  Errhandler() {}
}

package mpi;

/** A reduction of the program's own. */
public abstract class User_function {
  public User_function() {}

  /** Sets {@code count} items of {@code inoutvec} to {@code invec op inoutvec}. */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
      throws MPIException;
}

package mpi;

/** An error of any call. It is unchecked. */
public class MPIException extends mpjdev.MPJDevException {
  private static final long serialVersionUID = 1L;

  public MPIException() {}

  public MPIException(String message) {
    super(message);
  }

  public MPIException(Throwable cause) {
    super(cause);
  }
}

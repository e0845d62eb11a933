package mpjdev;

/** The superclass of {@link mpi.MPIException}. */
public class MPJDevException extends xdev.XDevException {
  private static final long serialVersionUID = 1L;

  public MPJDevException() {}

  public MPJDevException(String message) {
    super(message);
  }

  public MPJDevException(Throwable cause) {
    super(cause);
  }
}

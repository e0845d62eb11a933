package mpjbuf;

/** Declared by {@link Buffer}'s methods, so programs catch it. */
public class BufferException extends Exception {
  private static final long serialVersionUID = 1L;

  public BufferException(String message) {
    super(message);
  }
}

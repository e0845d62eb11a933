package mpjbuf;

/** Gives what {@link Buffer}'s constructor takes. */
public final class BufferFactory {
  private BufferFactory() {}

  public static RawBuffer create(int size) {
    return () -> size;
  }

  /** Does nothing: a buffer's memory is the garbage collector's. */
  public static void destroy(RawBuffer buffer) {}
}

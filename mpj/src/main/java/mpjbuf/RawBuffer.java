package mpjbuf;

/** Memory for a {@link Buffer}, which here finds its own. */
public interface RawBuffer {
  int capacity();
}

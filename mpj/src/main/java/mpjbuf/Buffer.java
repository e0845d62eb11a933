package mpjbuf;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Packed data, which is sent whole as {@code MPI.PACKED}. It grows as needed. */
public class Buffer implements Supplier<byte[]>, Consumer<byte[]> {
  private final RawBuffer memory;
  private byte[] bytes = {};
  private int size;

  public Buffer(int capacity) {
    this(BufferFactory.create(capacity), 0, capacity);
  }

  public Buffer(RawBuffer memory, int offset, int capacity) {
    this.memory = memory;
  }

  public RawBuffer getStaticBuffer() {
    return memory;
  }

  public int getCapacity() {
    return memory.capacity();
  }

  public int getSize() {
    return size;
  }

  /** Does nothing: packed data can be read at any time. */
  public void commit() throws BufferException {}

  public void clear() throws BufferException {
    size = 0;
  }

  /** Does nothing: a buffer's memory is the garbage collector's. */
  public void free() {}

  /** Replaces all from {@code position} on, and returns the new size. */
  public int put(int position, byte[] packed) {
    if (position < 0 || position > size) {
      throw new mpi.MPIException(
          "the position " + position + " is outside the " + size + " bytes packed so far");
    }
    size = Math.addExact(position, packed.length);
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
    }
    System.arraycopy(packed, 0, bytes, position, packed.length);
    return size;
  }

  /** The packed bytes, not copied. */
  @Override
  public byte[] get() {
    if (bytes.length != size) {
      bytes = Arrays.copyOf(bytes, size);
    }
    return bytes;
  }

  /** Takes the bytes of a message as its content. */
  @Override
  public void accept(byte[] received) {
    bytes = received;
    size = received.length;
  }
}

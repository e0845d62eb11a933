package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/**
 * A view of one {@link MPI#FLOAT_COMPLEX} in a buffer. An index counts complex numbers. A {@code
 * ByteBuffer} must be in native byte order.
 */
public final class FloatComplex {
  private final FloatBuffer parts;

  private FloatComplex(FloatBuffer parts) {
    this.parts = parts;
  }

  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(MPI.slice(buffer, 2 * index));
  }

  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  public static FloatComplex get(float[] array, int index) {
    return get(FloatBuffer.wrap(array), index);
  }

  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(ByteBuffer buffer, int index) {
    return get(Buffers.nativeView(buffer, MPI.FLOAT_COMPLEX).asFloatBuffer(), index);
  }

  public float getReal() {
    return parts.get(0);
  }

  public float getImag() {
    return parts.get(1);
  }

  public void putReal(float real) {
    parts.put(0, real);
  }

  public void putImag(float imag) {
    parts.put(1, imag);
  }

  /** The buffer from this number on. */
  public FloatBuffer getBuffer() {
    return parts;
  }
}

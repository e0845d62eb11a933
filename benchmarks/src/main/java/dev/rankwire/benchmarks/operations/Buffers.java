package dev.rankwire.benchmarks.operations;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import mpi.Datatype;
import mpi.MPI;

/** Makes arrays or direct buffers with the same bytes as the C twin's, and digests them alike. */
final class Buffers {
  /** After so many bytes the pattern repeats. Every predefined type's extent divides it. */
  private static final int PERIOD = 1008;

  private Buffers() {}

  /** The bytes make ordinary numbers of any type, and leave a pair's padding zero. */
  static Object filled(boolean direct, Datatype type, int bytes, int seed) {
    byte[] pattern = new byte[bytes];
    int mask = type.equals(MPI.BOOLEAN) ? 1 : 0xff;
    for (int i = 0; i < Math.min(bytes, PERIOD); i++) {
      boolean padding = i % type.getExtentBytes() >= type.getSizeBytes();
      pattern[i] = (byte) (padding ? 0 : (0x3c + (i * 7 + seed * 3) % 11) & mask);
    }
    for (int done = PERIOD; done < bytes; done *= 2) {
      System.arraycopy(pattern, 0, pattern, done, Math.min(done, bytes - done));
    }
    Object buffer = direct ? MPI.newByteBuffer(bytes) : array(type, bytes);
    MPI.COMM_SELF.unpack(pattern, 0, buffer, bytes, MPI.BYTE);
    return buffer;
  }

  static long digest(Object buffer, int bytes, long sum) {
    byte[] copy = new byte[bytes];
    MPI.COMM_SELF.pack(buffer, bytes, MPI.BYTE, copy, 0);
    LongBuffer words = ByteBuffer.wrap(copy).order(ByteOrder.nativeOrder()).asLongBuffer();
    while (words.hasRemaining()) {
      sum = sum * 31 + words.get();
    }
    return sum;
  }

  private static Object array(Datatype type, int bytes) {
    if (type.equals(MPI.DOUBLE) || type.equals(MPI.DOUBLE_COMPLEX)) {
      return new double[bytes / Double.BYTES];
    } else if (type.equals(MPI.LONG) || type.equals(MPI.FLOAT128)) {
      return new long[bytes / Long.BYTES];
    } else if (type.equals(MPI.FLOAT)) {
      return new float[bytes / Float.BYTES];
    } else if (type.equals(MPI.INT) || type.equals(MPI.INT2)) {
      return new int[bytes / Integer.BYTES];
    } else if (type.equals(MPI.SHORT)) {
      return new short[bytes / Short.BYTES];
    } else if (type.equals(MPI.CHAR)) {
      return new char[bytes / Character.BYTES];
    }
    return type.equals(MPI.BOOLEAN) ? new boolean[bytes] : new byte[bytes];
  }
}

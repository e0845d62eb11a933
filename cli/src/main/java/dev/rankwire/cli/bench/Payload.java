package dev.rankwire.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.function.IntUnaryOperator;
import mpi.MPI;

/** A buffer of bytes or doubles, whose elements hold small whole numbers. */
record Payload(Object buffer, MemorySegment memory, boolean holdsDoubles) {
  static Payload ofBytes(int count, boolean array) {
    if (array) {
      byte[] bytes = new byte[count];
      return new Payload(bytes, MemorySegment.ofArray(bytes), false);
    }
    return of(MPI.newByteBuffer(count), false);
  }

  static Payload ofDoubles(int count, boolean array) {
    if (array) {
      double[] doubles = new double[count];
      return new Payload(doubles, MemorySegment.ofArray(doubles), true);
    }
    return of(MPI.newDoubleBuffer(count), true);
  }

  private static Payload of(Buffer buffer, boolean holdsDoubles) {
    return new Payload(buffer, MemorySegment.ofBuffer(buffer), holdsDoubles);
  }

  int count() {
    return (int) (memory.byteSize() / (holdsDoubles ? Double.BYTES : 1));
  }

  double get(int index) {
    return holdsDoubles ? memory.getAtIndex(JAVA_DOUBLE, index) : memory.get(JAVA_BYTE, index);
  }

  void fill(IntUnaryOperator valueAt) {
    for (int index = 0, count = count(); index < count; index++) {
      if (holdsDoubles) {
        memory.setAtIndex(JAVA_DOUBLE, index, valueAt.applyAsInt(index));
      } else {
        memory.set(JAVA_BYTE, index, (byte) valueAt.applyAsInt(index));
      }
    }
  }
}

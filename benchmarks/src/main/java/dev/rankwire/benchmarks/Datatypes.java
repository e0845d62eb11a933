package dev.rankwire.benchmarks;

import java.nio.ByteBuffer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;

/** Times half a round trip of strided and struct datatypes between two ranks. */
public final class Datatypes {
  private static final int MOST_DOUBLES = 1 << 21;
  private static final int STRUCT_BYTES = 3 * Double.BYTES + Integer.BYTES + 1;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final ByteBuffer out = MPI.newByteBuffer(MOST_DOUBLES * Double.BYTES);
  private final ByteBuffer in = MPI.newByteBuffer(MOST_DOUBLES * Double.BYTES);
  private final double[] outArray = new double[MOST_DOUBLES];
  private final double[] inArray = new double[MOST_DOUBLES];
  private double stamp;

  private Datatypes() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Datatypes benchmark = new Datatypes();
    // Earlier passes let the JIT see every path.
    for (int pass = 0; pass < 4; pass++) {
      benchmark.measureAll();
    }
    String lines = benchmark.measureAll();
    System.out.print(benchmark.rank == 0 ? lines : "");
    MPI.Finalize();
  }

  private String measureAll() {
    StringBuilder lines = new StringBuilder();
    for (int items = 256; items <= 16384; items *= 64) {
      lines.append(vector("every other", items, 1, 2));
      lines.append(vector("column", items, 1, 100));
      lines.append(vector("rows of 16", items, 16, 24));
      lines.append(structs(items));
    }
    return lines.toString();
  }

  private String vector(String name, int blocks, int length, int stride) {
    Datatype type = Datatype.createVector(blocks, length, stride, MPI.DOUBLE);
    type.commit();
    long bytes = (long) blocks * length * Double.BYTES;
    return Rounds.measure(name, bytes, () -> withBuffers(1, type))
        + Rounds.measure(name + ", array", bytes, () -> withArrays(type));
  }

  /** Three doubles, an int and a byte, with gaps between them. */
  private String structs(int items) {
    Datatype[] types = {MPI.DOUBLE, MPI.INT, MPI.BYTE};
    Datatype fields = Datatype.createStruct(new int[] {3, 1, 1}, new int[] {0, 32, 40}, types);
    Datatype type = Datatype.createResized(fields, 0, 48);
    type.commit();
    return Rounds.measure("struct", (long) items * STRUCT_BYTES, () -> withBuffers(items, type));
  }

  private void withBuffers(int count, Datatype type) {
    thereAndBack(out.putDouble(0, ++stamp), in, count, type);
    Rounds.expect(in.getDouble(0), stamp);
  }

  private void withArrays(Datatype type) {
    outArray[0] = ++stamp;
    thereAndBack(outArray, inArray, 1, type);
    Rounds.expect(inArray[0], stamp);
  }

  private void thereAndBack(Object from, Object to, int count, Datatype type) {
    if (rank == 0) {
      world.send(from, count, type, 1, 0);
    }
    world.recv(to, count, type, 1 - rank, 0);
    if (rank == 1) {
      world.send(from, count, type, 0, 0);
    }
  }
}

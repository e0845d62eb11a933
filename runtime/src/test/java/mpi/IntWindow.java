package mpi;

import java.nio.IntBuffer;

/** A window of ints of any flavour whose errors are thrown, and this rank's part of it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record IntWindow(Win win, IntBuffer part, long[] starts, int step) {
  enum Kind {
    ARRAY,
    DIRECT,
    ALLOCATED,
    DYNAMIC
  }

  static IntWindow open(Kind kind, int ints, Intracomm comm) {
    IntBuffer part = kind == Kind.ARRAY ? IntBuffer.allocate(ints) : MPI.newIntBuffer(ints);
    Win win =
        switch (kind) {
          case ARRAY -> new Win(part.array(), ints, 1, MPI.INFO_NULL, comm);
          case DIRECT -> new Win(part, ints, 1, MPI.INFO_NULL, comm);
          case ALLOCATED -> new Win(ints, 1, MPI.INFO_NULL, comm, part, Win.FLAVOR_PRIVATE);
          case DYNAMIC -> new Win(MPI.INFO_NULL, comm);
        };
    win.setErrhandler(MPI.ERRORS_RETURN);
    long[] starts = new long[comm.getSize()];
    if (kind != Kind.DYNAMIC) {
      return new IntWindow(
          win, kind == Kind.ALLOCATED ? win.getBuffer().asIntBuffer() : part, starts, 1);
    }
    win.attach(new byte[100 * comm.getRank()], 100L * comm.getRank());
    win.attach(part, ints);
    comm.allGather(new long[] {win.getAddress(part)}, 1, MPI.LONG, starts, 1, MPI.LONG);
    return new IntWindow(win, part, starts, Integer.BYTES);
  }

  /** The displacement of an int in a rank's part. */
  long at(int rank, long index) {
    return starts[rank] + index * step;
  }

  void put(int rank, int index, int... values) {
    win.put(values, values.length, MPI.INT, rank, at(rank, index), values.length, MPI.INT);
  }

  /** The array is filled once the access is complete. */
  int[] get(int rank, int index, int count) {
    int[] values = new int[count];
    win.get(values, count, MPI.INT, rank, at(rank, index), count, MPI.INT);
    return values;
  }

  /** Under a lock. */
  int fetch(int rank, int index, Op op, int operand) {
    int[] value = {operand};
    win.fetchAndOp(value, value, MPI.INT, rank, at(rank, index), op);
    win.flush(rank);
    return value[0];
  }

  int[] contents() {
    int[] values = new int[part.capacity()];
    part.get(0, values);
    return values;
  }
}

package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_CONVERSION_FN_NULL;
import static dev.rankwire.capi.Abi.MPI_C_BOOL;
import static dev.rankwire.capi.Abi.MPI_C_FLOAT_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_LONG_LONG;
import static dev.rankwire.capi.Abi.MPI_REAL16;

import java.nio.ByteBuffer;
import java.util.Map;
import mpi.DataRepresentation;
import mpi.Datatype;
import mpi.MPI;

/**
 * A data representation from {@code MPI_Register_datarep}. Its functions get runs of one predefined
 * datatype, always at position 0 of their buffer.
 */
record CRepresentation(long reader, long writer, long extents, long state)
    implements DataRepresentation {
  @Override
  public int extent(Datatype type) {
    try (Callback callback = new Callback()) {
      long extent = callback.pointerToLong(0);
      Callback.check(Callback.call(extents, handleOf(type), extent, state));
      return Math.toIntExact(CMemory.getLong(extent));
    }
  }

  @Override
  public void read(Datatype type, int count, ByteBuffer file, ByteBuffer memory) {
    if (reader == MPI_CONVERSION_FN_NULL) {
      copy(file, memory);
    } else {
      convert(reader, type, count, memory, file);
    }
  }

  @Override
  public void write(Datatype type, int count, ByteBuffer memory, ByteBuffer file) {
    if (writer == MPI_CONVERSION_FN_NULL) {
      copy(memory, file);
    } else {
      convert(writer, type, count, memory, file);
    }
  }

  private void convert(
      long function, Datatype type, int count, ByteBuffer memory, ByteBuffer file) {
    Callback.check(
        Callback.call(
            function,
            MPI.getAddress(memory),
            handleOf(type),
            count,
            MPI.getAddress(file),
            0,
            state));
  }

  private static void copy(ByteBuffer from, ByteBuffer to) {
    if (from.capacity() != to.capacity()) {
      throw new IllegalStateException("a value changes its size, but has no conversion function");
    }
    to.put(from);
  }

  /** The runtime names a kind of value by Java's datatype, where there is one. */
  private static int handleOf(Datatype type) {
    return Map.of(
            MPI.BOOLEAN, MPI_C_BOOL,
            MPI.LONG, MPI_LONG_LONG,
            MPI.FLOAT_COMPLEX, MPI_C_FLOAT_COMPLEX,
            MPI.FLOAT128, MPI_REAL16)
        .getOrDefault(type, Datatypes.HANDLES.handleOf(type));
  }
}

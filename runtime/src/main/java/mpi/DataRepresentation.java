package mpi;

import java.nio.ByteBuffer;

/**
 * A program's own way of storing values in a file: see {@link File#registerDatarep}. Each method is
 * given a predefined datatype; a pair such as {@link MPI#DOUBLE_INT} comes as its two halves. The
 * buffers hold exactly {@code count} values, and are valid only during the call. {@code memory} is
 * in native byte order, and {@code file} starts out big-endian. An exception becomes {@link
 * MPI#ERR_CONVERSION}. The methods must not communicate or use a file.
 */
public interface DataRepresentation {
  /** The bytes that one value takes in the file, from 1 to 1,024. */
  int extent(Datatype type);

  /** Fills {@code memory} from {@code file}. */
  void read(Datatype type, int count, ByteBuffer file, ByteBuffer memory);

  /** Fills {@code file} from {@code memory}. */
  void write(Datatype type, int count, ByteBuffer memory, ByteBuffer file);
}

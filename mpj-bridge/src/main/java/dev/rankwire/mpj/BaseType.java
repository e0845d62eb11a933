package dev.rankwire.mpj;

import mpi.Datatype;
import mpi.MPI;

/** What the elements of a datatype's arrays are. */
public enum BaseType {
  /** Of a datatype that has bounds and no data. */
  NONE(-1, byte.class, 1, MPI.BYTE),
  NULL(0, byte.class, 1, MPI.BYTE),
  BYTE(1, byte.class, Byte.BYTES, MPI.BYTE),
  CHAR(2, char.class, Character.BYTES, MPI.CHAR),
  SHORT(3, short.class, Short.BYTES, MPI.SHORT),
  BOOLEAN(4, boolean.class, 1, MPI.BOOLEAN),
  INT(5, int.class, Integer.BYTES, MPI.INT),
  LONG(6, long.class, Long.BYTES, MPI.LONG),
  FLOAT(7, float.class, Float.BYTES, MPI.FLOAT),
  DOUBLE(8, double.class, Double.BYTES, MPI.DOUBLE),
  PACKED(9, byte.class, 1, MPI.BYTE),

  /** The runtime's datatype selects from an array of indices, and those select the objects. */
  OBJECT(12, int.class, Integer.BYTES, MPI.INT);

  final int code;
  final int bytes;

  @SuppressWarnings("ImmutableEnumChecker") // Predefined datatypes never change.
  final Datatype datatype;

  final Class<?> element;
  final Class<?> array;

  BaseType(int code, Class<?> element, int bytes, Datatype datatype) {
    this.code = code;
    this.element = element;
    this.array = element.arrayType();
    this.bytes = bytes;
    this.datatype = datatype;
  }
}

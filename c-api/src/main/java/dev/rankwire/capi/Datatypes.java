package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_BYTE;
import static dev.rankwire.capi.Abi.MPI_CHAR;
import static dev.rankwire.capi.Abi.MPI_DATATYPE_NULL;
import static dev.rankwire.capi.Abi.MPI_DOUBLE;
import static dev.rankwire.capi.Abi.MPI_FLOAT;
import static dev.rankwire.capi.Abi.MPI_INT;
import static dev.rankwire.capi.Abi.MPI_LONG;
import static dev.rankwire.capi.Abi.MPI_LONG_LONG;
import static dev.rankwire.capi.Abi.MPI_PACKED;
import static dev.rankwire.capi.Abi.MPI_SHORT;

import dev.rankwire.runtime.error.ErrorClass;
import mpi.Datatype;
import mpi.MPI;

/** Handles of datatypes. */
final class Datatypes {
  static final Handles<Datatype> HANDLES =
      new Handles<Datatype>("datatype", ErrorClass.TYPE, MPI_DATATYPE_NULL)
          .predefine(MPI_BYTE, MPI.BYTE)
          .predefine(MPI_CHAR, MPI.BYTE)
          .predefine(MPI_PACKED, MPI.PACKED)
          .predefine(MPI_SHORT, MPI.SHORT)
          .predefine(MPI_INT, MPI.INT)
          .predefine(MPI_LONG, MPI.LONG)
          .predefine(MPI_LONG_LONG, MPI.LONG)
          .predefine(MPI_FLOAT, MPI.FLOAT)
          .predefine(MPI_DOUBLE, MPI.DOUBLE);

  private Datatypes() {}

  /** An argument that a call ignores may be any number, so only the use of a bad one fails. */
  static Datatype get(int handle) {
    Datatype type = HANDLES.find(handle);
    return type == null ? MPI.DATATYPE_NULL : type;
  }
}

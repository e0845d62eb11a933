package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_BAND;
import static dev.rankwire.capi.Abi.MPI_BOR;
import static dev.rankwire.capi.Abi.MPI_BXOR;
import static dev.rankwire.capi.Abi.MPI_LAND;
import static dev.rankwire.capi.Abi.MPI_LOR;
import static dev.rankwire.capi.Abi.MPI_LXOR;
import static dev.rankwire.capi.Abi.MPI_MAX;
import static dev.rankwire.capi.Abi.MPI_MAXLOC;
import static dev.rankwire.capi.Abi.MPI_MIN;
import static dev.rankwire.capi.Abi.MPI_MINLOC;
import static dev.rankwire.capi.Abi.MPI_NO_OP;
import static dev.rankwire.capi.Abi.MPI_OP_NULL;
import static dev.rankwire.capi.Abi.MPI_PROD;
import static dev.rankwire.capi.Abi.MPI_REPLACE;
import static dev.rankwire.capi.Abi.MPI_SUM;

import dev.rankwire.runtime.error.ErrorClass;
import mpi.MPI;
import mpi.Op;

/** Handles of reduction operations. */
final class Ops {
  static final Handles<Op> HANDLES =
      new Handles<Op>("operation", ErrorClass.OP, MPI_OP_NULL)
          .predefine(MPI_MAX, MPI.MAX)
          .predefine(MPI_MIN, MPI.MIN)
          .predefine(MPI_SUM, MPI.SUM)
          .predefine(MPI_PROD, MPI.PROD)
          .predefine(MPI_LAND, MPI.LAND)
          .predefine(MPI_BAND, MPI.BAND)
          .predefine(MPI_LOR, MPI.LOR)
          .predefine(MPI_BOR, MPI.BOR)
          .predefine(MPI_LXOR, MPI.LXOR)
          .predefine(MPI_BXOR, MPI.BXOR)
          .predefine(MPI_MINLOC, MPI.MINLOC)
          .predefine(MPI_MAXLOC, MPI.MAXLOC)
          .predefine(MPI_REPLACE, MPI.REPLACE)
          .predefine(MPI_NO_OP, MPI.NO_OP);

  private Ops() {}
}

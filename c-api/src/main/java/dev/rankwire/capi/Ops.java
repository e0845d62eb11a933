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

  private interface Caller {
    void call(long in, long inOut, long count, int type);
  }

  private Ops() {}

  /** With {@code large}, the function takes the address of an {@code MPI_Count}. */
  static Op create(long function, boolean commute, boolean large) {
    return calling(
        function,
        commute,
        (in, inOut, count, type) -> {
          try (Callback callback = new Callback()) {
            long length =
                large
                    ? callback.pointerToLong(count)
                    : callback.pointerToInt(Math.toIntExact(count));
            int _ = Callback.call(function, in, inOut, length, callback.pointerToInt(type));
          }
        });
  }

  /** The function takes its count and datatype by value, and then {@code state}. */
  static Op createWithState(long function, boolean commute, long state) {
    return calling(
        function,
        commute,
        (in, inOut, count, type) -> Callback.call(function, in, inOut, count, type, state));
  }

  private static Op calling(long function, boolean commute, Caller caller) {
    CMemory.checkNotNull(function, "the operation's function");
    return Op.ofAddresses(
        (in, inOut, count, type) -> {
          // The program may have freed its own handle while the reduction ran.
          int handle = Datatypes.add(type);
          try {
            caller.call(in, inOut, count, handle);
          } finally {
            Datatypes.HANDLES.release(handle);
          }
        },
        commute);
  }
}

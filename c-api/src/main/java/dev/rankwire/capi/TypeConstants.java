package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_COMBINER_CONTIGUOUS;
import static dev.rankwire.capi.Abi.MPI_COMBINER_DARRAY;
import static dev.rankwire.capi.Abi.MPI_COMBINER_DUP;
import static dev.rankwire.capi.Abi.MPI_COMBINER_F90_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_COMBINER_F90_INTEGER;
import static dev.rankwire.capi.Abi.MPI_COMBINER_F90_REAL;
import static dev.rankwire.capi.Abi.MPI_COMBINER_HINDEXED;
import static dev.rankwire.capi.Abi.MPI_COMBINER_HINDEXED_BLOCK;
import static dev.rankwire.capi.Abi.MPI_COMBINER_HVECTOR;
import static dev.rankwire.capi.Abi.MPI_COMBINER_INDEXED;
import static dev.rankwire.capi.Abi.MPI_COMBINER_INDEXED_BLOCK;
import static dev.rankwire.capi.Abi.MPI_COMBINER_NAMED;
import static dev.rankwire.capi.Abi.MPI_COMBINER_RESIZED;
import static dev.rankwire.capi.Abi.MPI_COMBINER_STRUCT;
import static dev.rankwire.capi.Abi.MPI_COMBINER_SUBARRAY;
import static dev.rankwire.capi.Abi.MPI_COMBINER_VECTOR;
import static dev.rankwire.capi.Abi.MPI_DISTRIBUTE_BLOCK;
import static dev.rankwire.capi.Abi.MPI_DISTRIBUTE_CYCLIC;
import static dev.rankwire.capi.Abi.MPI_DISTRIBUTE_DFLT_DARG;
import static dev.rankwire.capi.Abi.MPI_DISTRIBUTE_NONE;
import static dev.rankwire.capi.Abi.MPI_ORDER_C;
import static dev.rankwire.capi.Abi.MPI_ORDER_FORTRAN;
import static dev.rankwire.capi.Abi.MPI_TYPECLASS_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_TYPECLASS_INTEGER;
import static dev.rankwire.capi.Abi.MPI_TYPECLASS_REAL;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.ArrayList;
import java.util.List;
import mpi.Datatype.Combiner;
import mpi.MPI;

/** The constants of datatypes' constructors, which have other values in C than in Java. */
final class TypeConstants {
  private TypeConstants() {}

  static int orderFromC(int order) {
    return switch (order) {
      case MPI_ORDER_C -> MPI.ORDER_C;
      case MPI_ORDER_FORTRAN -> MPI.ORDER_FORTRAN;
      default -> throw unknown(order, "MPI_ORDER_");
    };
  }

  static int distributionFromC(int distribution) {
    return switch (distribution) {
      case MPI_DISTRIBUTE_BLOCK -> MPI.DISTRIBUTE_BLOCK;
      case MPI_DISTRIBUTE_CYCLIC -> MPI.DISTRIBUTE_CYCLIC;
      case MPI_DISTRIBUTE_NONE -> MPI.DISTRIBUTE_NONE;
      default -> throw unknown(distribution, "MPI_DISTRIBUTE_");
    };
  }

  /** Swaps the two languages' defaults, so it serves both ways. */
  static int dargFromC(int darg) {
    return switch (darg) {
      case MPI_DISTRIBUTE_DFLT_DARG -> MPI.DISTRIBUTE_DFLT_DARG;
      case MPI.DISTRIBUTE_DFLT_DARG -> MPI_DISTRIBUTE_DFLT_DARG;
      default -> darg;
    };
  }

  static int classFromC(int typeClass) {
    return switch (typeClass) {
      case MPI_TYPECLASS_INTEGER -> MPI.TYPECLASS_INTEGER;
      case MPI_TYPECLASS_REAL -> MPI.TYPECLASS_REAL;
      case MPI_TYPECLASS_COMPLEX -> MPI.TYPECLASS_COMPLEX;
      default -> throw unknown(typeClass, "MPI_TYPECLASS_");
    };
  }

  static int combinerToC(Combiner combiner) {
    return switch (combiner) {
      case NAMED -> MPI_COMBINER_NAMED;
      case DUP -> MPI_COMBINER_DUP;
      case CONTIGUOUS -> MPI_COMBINER_CONTIGUOUS;
      case VECTOR -> MPI_COMBINER_VECTOR;
      case HVECTOR -> MPI_COMBINER_HVECTOR;
      case INDEXED -> MPI_COMBINER_INDEXED;
      case HINDEXED -> MPI_COMBINER_HINDEXED;
      case INDEXED_BLOCK -> MPI_COMBINER_INDEXED_BLOCK;
      case HINDEXED_BLOCK -> MPI_COMBINER_HINDEXED_BLOCK;
      case STRUCT -> MPI_COMBINER_STRUCT;
      case SUBARRAY -> MPI_COMBINER_SUBARRAY;
      case DARRAY -> MPI_COMBINER_DARRAY;
      case RESIZED -> MPI_COMBINER_RESIZED;
      case F90_INTEGER -> MPI_COMBINER_F90_INTEGER;
      case F90_REAL -> MPI_COMBINER_F90_REAL;
      case F90_COMPLEX -> MPI_COMBINER_F90_COMPLEX;
    };
  }

  /** A modifiable copy of a constructor's integers, with C's constants. */
  static List<Long> argumentsToC(Combiner combiner, List<Long> given) {
    List<Long> integers = new ArrayList<>(given);
    if (combiner == Combiner.SUBARRAY || combiner == Combiner.DARRAY) {
      long order = integers.removeLast() == MPI.ORDER_C ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
      integers.add(order);
    }
    int dims = combiner == Combiner.DARRAY ? integers.get(2).intValue() : 0;
    for (int at = 3 + dims; at < 3 + 2 * dims; at++) {
      integers.set(at, (long) distributionToC(integers.get(at).intValue()));
      integers.set(at + dims, (long) dargFromC(integers.get(at + dims).intValue()));
    }
    return integers;
  }

  private static int distributionToC(int distribution) {
    return switch (distribution) {
      case MPI.DISTRIBUTE_BLOCK -> MPI_DISTRIBUTE_BLOCK;
      case MPI.DISTRIBUTE_CYCLIC -> MPI_DISTRIBUTE_CYCLIC;
      default -> MPI_DISTRIBUTE_NONE;
    };
  }

  private static MpiFailure unknown(int value, String prefix) {
    return new MpiFailure(ErrorClass.ARG, value + " is none of the " + prefix + " constants");
  }
}

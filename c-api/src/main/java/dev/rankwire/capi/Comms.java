package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_COMM_NULL;
import static dev.rankwire.capi.Abi.MPI_COMM_SELF;
import static dev.rankwire.capi.Abi.MPI_COMM_TYPE_HW_GUIDED;
import static dev.rankwire.capi.Abi.MPI_COMM_TYPE_HW_UNGUIDED;
import static dev.rankwire.capi.Abi.MPI_COMM_TYPE_RESOURCE_GUIDED;
import static dev.rankwire.capi.Abi.MPI_COMM_TYPE_SHARED;
import static dev.rankwire.capi.Abi.MPI_COMM_WORLD;
import static dev.rankwire.capi.Abi.MPI_UNDEFINED;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Objects;
import mpi.Comm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** Handles of communicators. */
final class Comms {
  static final Handles<Comm> HANDLES =
      new Handles<Comm>("communicator", ErrorClass.COMM, MPI_COMM_NULL)
          .predefine(MPI_COMM_WORLD, MPI.COMM_WORLD)
          .predefine(MPI_COMM_SELF, MPI.COMM_SELF);

  private Comms() {}

  static int add(@Nullable Comm comm) {
    return comm == null || comm.isNull() ? MPI_COMM_NULL : HANDLES.add(comm);
  }

  static Intracomm intra(int handle) {
    if (HANDLES.get(handle) instanceof Intracomm comm) {
      return comm;
    }
    throw new MpiFailure(ErrorClass.COMM, "this call cannot take an intercommunicator");
  }

  static Intercomm inter(int handle) {
    if (HANDLES.get(handle) instanceof Intercomm comm) {
      return comm;
    }
    throw new MpiFailure(ErrorClass.COMM, "this call needs an intercommunicator");
  }

  static String nameOf(int handle) {
    return handle == MPI_COMM_NULL ? "MPI_COMM_NULL" : HANDLES.get(handle).getName();
  }

  static int splitType(int type) {
    return switch (type) {
      case MPI_COMM_TYPE_SHARED -> Comm.TYPE_SHARED;
      case MPI_COMM_TYPE_HW_GUIDED -> Comm.TYPE_HW_GUIDED;
      case MPI_COMM_TYPE_RESOURCE_GUIDED -> Comm.TYPE_RESOURCE_GUIDED;
      case MPI_COMM_TYPE_HW_UNGUIDED -> Comm.TYPE_HW_UNGUIDED;
      case MPI_UNDEFINED -> MPI.UNDEFINED;
      default -> throw new MpiFailure(ErrorClass.ARG, type + " is not a type of split");
    };
  }

  /** Ends the job whatever the handle, and whether or not MPI is running. */
  static void abort(int handle, int code) {
    try {
      Objects.requireNonNullElse(HANDLES.find(handle), MPI.COMM_WORLD).abort(code);
    } finally {
      Runtime.getRuntime().halt(code);
    }
  }
}

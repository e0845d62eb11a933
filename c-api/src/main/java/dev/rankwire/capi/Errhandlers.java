package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_ERRHANDLER_NULL;
import static dev.rankwire.capi.Abi.MPI_ERRORS_ABORT;
import static dev.rankwire.capi.Abi.MPI_ERRORS_ARE_FATAL;
import static dev.rankwire.capi.Abi.MPI_ERRORS_RETURN;

import dev.rankwire.runtime.error.ErrorClass;
import mpi.Errhandler;
import mpi.MPI;

/** Handles of error handlers. */
final class Errhandlers {
  static final Handles<Errhandler> HANDLES =
      new Handles<Errhandler>("error handler", ErrorClass.ARG, MPI_ERRHANDLER_NULL)
          .predefine(MPI_ERRORS_ARE_FATAL, MPI.ERRORS_ARE_FATAL)
          .predefine(MPI_ERRORS_RETURN, MPI.ERRORS_RETURN)
          .predefine(MPI_ERRORS_ABORT, MPI.ERRORS_ABORT);

  private Errhandlers() {}
}

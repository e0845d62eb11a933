package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_INFO_ENV;
import static dev.rankwire.capi.Abi.MPI_INFO_NULL;

import dev.rankwire.runtime.error.ErrorClass;
import mpi.Info;
import mpi.MPI;

/** Handles of info objects. */
final class Infos {
  static final Handles<Info> HANDLES =
      new Handles<Info>("info object", ErrorClass.INFO, MPI_INFO_NULL)
          .predefine(MPI_INFO_ENV, MPI.INFO_ENV);

  private Infos() {}

  static Info hints(int handle) {
    return handle == MPI_INFO_NULL ? MPI.INFO_NULL : HANDLES.get(handle);
  }
}

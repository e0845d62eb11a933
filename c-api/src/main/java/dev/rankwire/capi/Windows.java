package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_LOCK_EXCLUSIVE;
import static dev.rankwire.capi.Abi.MPI_LOCK_SHARED;
import static dev.rankwire.capi.Abi.MPI_MODE_NOCHECK;
import static dev.rankwire.capi.Abi.MPI_MODE_NOPRECEDE;
import static dev.rankwire.capi.Abi.MPI_MODE_NOPUT;
import static dev.rankwire.capi.Abi.MPI_MODE_NOSTORE;
import static dev.rankwire.capi.Abi.MPI_MODE_NOSUCCEED;
import static dev.rankwire.capi.Abi.MPI_WIN_NULL;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import mpi.MPI;
import mpi.Win;

/** Handles of windows, and their constants. */
final class Windows {
  static final Handles<Win> HANDLES = new Handles<>("window", ErrorClass.WIN, MPI_WIN_NULL);

  private static final int MODES =
      MPI_MODE_NOCHECK
          | MPI_MODE_NOSTORE
          | MPI_MODE_NOPUT
          | MPI_MODE_NOPRECEDE
          | MPI_MODE_NOSUCCEED;

  private Windows() {}

  static String nameOf(int handle) {
    return handle == MPI_WIN_NULL ? "MPI_WIN_NULL" : HANDLES.get(handle).getName();
  }

  static int assertion(int modes) {
    if ((modes & ~MODES) != 0) {
      throw new MpiFailure(ErrorClass.ASSERT, modes + " is not made of a window's MPI_MODE_ flags");
    }
    return ((modes & MPI_MODE_NOCHECK) == 0 ? 0 : MPI.MODE_NOCHECK)
        | ((modes & MPI_MODE_NOSTORE) == 0 ? 0 : MPI.MODE_NOSTORE)
        | ((modes & MPI_MODE_NOPUT) == 0 ? 0 : MPI.MODE_NOPUT)
        | ((modes & MPI_MODE_NOPRECEDE) == 0 ? 0 : MPI.MODE_NOPRECEDE)
        | ((modes & MPI_MODE_NOSUCCEED) == 0 ? 0 : MPI.MODE_NOSUCCEED);
  }

  static int lockType(int type) {
    return switch (type) {
      case MPI_LOCK_SHARED -> MPI.LOCK_SHARED;
      case MPI_LOCK_EXCLUSIVE -> MPI.LOCK_EXCLUSIVE;
      default ->
          throw new MpiFailure(
              ErrorClass.LOCKTYPE, type + " is not MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE");
    };
  }

  static int unit(long unit) {
    if (unit != (int) unit) {
      throw new MpiFailure(ErrorClass.DISP, "the displacement unit " + unit + " exceeds 2^31 - 1");
    }
    return (int) unit;
  }
}

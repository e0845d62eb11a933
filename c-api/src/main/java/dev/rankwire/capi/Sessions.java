package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_SESSION_NULL;

import dev.rankwire.runtime.error.ErrorClass;
import mpi.Session;

/** Handles of sessions. */
final class Sessions {
  static final Handles<Session> HANDLES =
      new Handles<>("session", ErrorClass.SESSION, MPI_SESSION_NULL);

  private Sessions() {}
}

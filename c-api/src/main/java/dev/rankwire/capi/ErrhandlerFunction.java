package dev.rankwire.capi;

import mpi.Errhandler;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * A C function that handles errors.
 *
 * @param state null for the standard's form, which takes the handle and the code by address
 */
record ErrhandlerFunction(long function, @Nullable Long state) {
  ErrhandlerFunction {
    CMemory.checkNotNull(function, "the handler's function");
  }

  static ErrhandlerFunction standard(long function) {
    return new ErrhandlerFunction(function, null);
  }

  static ErrhandlerFunction withState(long function, long state) {
    return new ErrhandlerFunction(function, state);
  }

  Errhandler forCommunicators() {
    return Errhandler.create((comm, error) -> call(Comms.HANDLES.handleOf(comm), error));
  }

  Errhandler forWindows() {
    return Errhandler.createForWindows((win, error) -> call(Windows.HANDLES.handleOf(win), error));
  }

  Errhandler forFiles() {
    return Errhandler.createForFiles((file, error) -> call(Files.HANDLES.handleOf(file), error));
  }

  Errhandler forSessions() {
    return Errhandler.createForSessions(
        (session, error) -> call(Sessions.HANDLES.handleOf(session), error));
  }

  /** An int is the low half of a long, so one place serves a handle of either size. */
  private void call(long handle, MPIException error) {
    int code = CErrorCodes.of(error);
    if (state != null) {
      Callback.call(function, handle, code, state);
      return;
    }
    try (Callback callback = new Callback()) {
      Callback.call(function, callback.pointerToLong(handle), callback.pointerToInt(code));
    }
  }
}

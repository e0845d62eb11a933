package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_MESSAGE_NO_PROC;
import static dev.rankwire.capi.Abi.MPI_MESSAGE_NULL;

import dev.rankwire.runtime.error.ErrorClass;
import mpi.MPI;
import mpi.Message;
import org.jspecify.annotations.Nullable;

/** Handles of messages that a probe has matched. */
final class Messages {
  static final Handles<Message> HANDLES =
      new Handles<>("message", ErrorClass.REQUEST, MPI_MESSAGE_NULL);

  private Messages() {}

  static Message get(int handle) {
    if (handle != MPI_MESSAGE_NO_PROC) {
      return HANDLES.get(handle);
    }
    Message none = new Message();
    none.mProbe(MPI.PROC_NULL, MPI.ANY_TAG, Internals.fallback());
    return none;
  }

  /** A receive that has taken its message frees the handle, even if it then fails. */
  static void retire(Message message, long handle) {
    if (message.isNull()) {
      CMemory.putInt(handle, HANDLES.release(CMemory.getInt(handle)));
    }
  }

  static int add(@Nullable Message message) {
    if (message == null || message.isNull()) {
      return MPI_MESSAGE_NULL;
    }
    return message.isNoProc() ? MPI_MESSAGE_NO_PROC : HANDLES.add(message);
  }
}

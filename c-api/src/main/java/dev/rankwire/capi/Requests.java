package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_REQUEST_NULL;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/** Handles of requests. Each is handed out once, so nothing looks one up by its request. */
final class Requests {
  private static final int FIRST_HANDLE = Handles.MADE | MPI_REQUEST_NULL;
  private static final Slots<Request> SLOTS = new Slots<>();

  private Requests() {}

  static int add(@Nullable Request request) {
    return request == null ? MPI_REQUEST_NULL : FIRST_HANDLE | SLOTS.add(request);
  }

  static Request get(int handle) {
    Request request = SLOTS.get(handle ^ FIRST_HANDLE);
    if (request != null) {
      return request;
    } else if (handle == MPI_REQUEST_NULL) {
      return MPI.REQUEST_NULL;
    }
    throw Handles.invalid("request", ErrorClass.REQUEST, handle, MPI_REQUEST_NULL);
  }

  static Request at(long address) {
    return get(CMemory.getInt(CMemory.checkNotNull(address, "request")));
  }

  static Request[] at(long address, int count) {
    Request[] requests = new Request[CMemory.length(address, count, "the array of requests")];
    for (int i = 0; i < count; i++) {
      requests[i] = get(CMemory.getInt(address + (long) Integer.BYTES * i));
    }
    return requests;
  }

  /** Returns the null handle. */
  static int release(int handle) {
    SLOTS.remove(handle ^ FIRST_HANDLE);
    return MPI_REQUEST_NULL;
  }

  static Request notNull(Request request) {
    if (request == MPI.REQUEST_NULL) {
      throw Handles.invalid("request", ErrorClass.REQUEST, MPI_REQUEST_NULL, MPI_REQUEST_NULL);
    }
    return request;
  }

  static Prequest persistent(Request request) {
    if (notNull(request) instanceof Prequest persistent) {
      return persistent;
    }
    throw new MpiFailure(ErrorClass.REQUEST, "only a persistent request can be started");
  }
}

package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_SUCCESS;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import mpi.Grequest;
import mpi.Request;
import mpi.Status;

/** The C or Fortran callbacks of a generalized request. */
final class GeneralizedRequest implements Grequest.Callbacks {
  private static final Map<Integer, GeneralizedRequest> BY_HANDLE = new ConcurrentHashMap<>();

  private final long query;
  private final long free;
  private final long cancel;
  private final long state;
  private int handle;
  private volatile boolean fortran;

  private GeneralizedRequest(long query, long free, long cancel, long state) {
    this.query = query;
    this.free = free;
    this.cancel = cancel;
    this.state = state;
  }

  static int start(long query, long free, long cancel, long state) {
    GeneralizedRequest callbacks = new GeneralizedRequest(query, free, cancel, state);
    callbacks.handle = Requests.add(Grequest.start(callbacks));
    BY_HANDLE.put(callbacks.handle, callbacks);
    return callbacks.handle;
  }

  static Grequest of(Request request) {
    if (request instanceof Grequest generalized) {
      return generalized;
    }
    throw new MpiFailure(ErrorClass.REQUEST, "the request is not from MPI_Grequest_start");
  }

  /** Fortran's callbacks take every argument by address, and return their code in a last one. */
  static void useFortran(int handle) {
    Objects.requireNonNull(BY_HANDLE.get(handle)).fortran = true;
  }

  @Override
  public void query(Status status) {
    try (Callback callback = new Callback()) {
      long address = callback.allocate(Statuses.BYTES);
      Statuses.write(address, status);
      call(callback, query, state, address);
      Statuses.readInto(status, address);
    }
  }

  @Override
  public void free() {
    BY_HANDLE.remove(handle);
    Requests.release(handle);
    try (Callback callback = new Callback()) {
      call(callback, free, state);
    }
  }

  @Override
  public void cancel(boolean complete) {
    int flag = complete ? 1 : 0;
    try (Callback callback = new Callback()) {
      call(callback, cancel, state, fortran ? callback.pointerToInt(flag) : flag);
    }
  }

  private void call(Callback callback, long function, long... arguments) {
    if (function == 0) {
      return;
    }
    long[] withCode = Arrays.copyOf(arguments, arguments.length + 1);
    long code = callback.pointerToInt(MPI_SUCCESS);
    withCode[arguments.length] = code;
    int returned = Callback.call(function, withCode);
    Callback.check(fortran ? CMemory.getInt(code) : returned);
  }
}

package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/** A generalized request: work of the program's own, which it can wait for like any request. */
public final class Grequest extends Request {
  /** What a generalized request asks of the program. Exceptions go to the error handler. */
  @FunctionalInterface
  public interface Callbacks {
    /** Fills in the status of the finished work. */
    void query(Status status) throws MPIException;

    /** Called once, when the work has finished and the request is completed or freed. */
    default void free() throws MPIException {}

    /** Called by {@link Request#cancel}, with whether the work has already finished. */
    default void cancel(boolean complete) throws MPIException {}
  }

  private final Callbacks callbacks;
  private volatile boolean finished;

  /** Whether the request was freed before its work finished. Guarded by this object's monitor. */
  private boolean abandoned;

  Grequest(Comm comm, Callbacks callbacks) {
    super(comm, CompletedOperation.SEND);
    this.callbacks = callbacks;
  }

  /** An active request, which finishes when {@link #complete} is called. */
  public static Grequest start(Callbacks callbacks) throws MPIException {
    Errhandler.given(callbacks, "the callbacks");
    Comm comm = MPI.running().fallback();
    return comm.call(() -> new Grequest(comm, callbacks));
  }

  /** Says that the work has finished. Any thread may call it, at any level of thread support. */
  public void complete() throws MPIException {
    try {
      if (markFinished()) {
        invoke(callbacks::free);
      }
    } catch (MpiFailure e) {
      throw comm.fail(e);
    }
  }

  @Override
  public void free() throws MPIException {
    if (isNull()) {
      return;
    }
    super.free();
    if (markAbandoned()) {
      comm.run(() -> invoke(callbacks::free));
    }
  }

  @Override
  public void cancel() throws MPIException {
    super.cancel();
    comm.run(() -> invoke(() -> callbacks.cancel(finished)));
  }

  private synchronized boolean markFinished() {
    if (finished) {
      throw new MpiFailure(ErrorClass.REQUEST, "the request was already marked complete");
    }
    finished = true;
    return abandoned;
  }

  private synchronized boolean markAbandoned() {
    abandoned = true;
    return finished;
  }

  @Override
  boolean isDone() {
    return operation == null || finished;
  }

  @Override
  boolean hasSucceeded() {
    return operation == null;
  }

  @Override
  Status status() {
    Status status = new Status();
    invoke(() -> callbacks.query(status));
    return status;
  }

  @Override
  Status retire(boolean withStatus) {
    if (operation == null) {
      return new Status();
    }
    operation = null;
    try {
      return status();
    } finally {
      invoke(callbacks::free);
    }
  }

  private static void invoke(Runnable callback) {
    try {
      callback.run();
    } catch (RuntimeException e) {
      throw MpiFailure.fromCallback("a generalized request's callback", e);
    }
  }
}

package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.PeerFailures;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.messaging.Transfer;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation in progress. It keeps its buffer alive, and its arena open. A wait or test that
 * completes it makes it the null request, or inactive if it is persistent. Later waits and tests
 * ignore it, as they ignore a null element of an array. A call on several requests of which some
 * failed throws {@link MPI#ERR_IN_STATUS}.
 */
public class Request implements Freeable {
  /** Whose error handler applies. */
  final Comm comm;

  /** Null unless the request is active. */
  @Nullable Operation operation;

  Request(Comm comm, @Nullable Operation operation) {
    this.comm = comm;
    this.operation = operation;
  }

  /**
   * Frees the request. A send or receive still runs to its end. A send's arena may be closed once
   * this returns. As in Open MPI, a null request is left alone.
   */
  @Override
  public void free() throws MPIException {
    if (operation == null) {
      return;
    }
    comm.run(
        () -> {
          Operation freed =
              operation != null && operation.isDone() ? operation : checkPointToPoint("freed");
          if (freed instanceof Send send && send.holdsArena()) {
            detachFromArena(send);
          }
          dispose(freed);
          operation = null;
        });
  }

  /**
   * Tries to cancel a send or receive, which must still be completed: see {@link
   * Status#isCancelled}.
   */
  public void cancel() throws MPIException {
    comm.run(
        () -> {
          if (checkPointToPoint("cancelled") instanceof Transfer transfer) {
            comm.state().messenger.cancel(transfer);
            // This settles a send to the rank itself, whose outcome programs read at once.
            while (!transfer.isDone() && comm.state().progress.poll()) {}
          }
        });
  }

  /** True once completed or freed; for a persistent request, only once freed. */
  public boolean isNull() {
    return operation == null;
  }

  /** Waits until the operation has finished. */
  public final void waitFor() throws MPIException {
    complete(true, false);
  }

  /** Waits until the operation has finished, and returns its status. */
  public final Status waitStatus() throws MPIException {
    return Objects.requireNonNull(complete(true, true));
  }

  /** Whether the operation has finished. */
  public final boolean test() throws MPIException {
    return complete(false, false) != null;
  }

  /** The status if the operation has finished, or else null. */
  public final @Nullable Status testStatus() throws MPIException {
    return complete(false, true);
  }

  /** Like {@link #testStatus}, but leaves the request active. */
  public final @Nullable Status getStatus() throws MPIException {
    if (operation == null) {
      return new Status();
    }
    Progress progress = comm.enter();
    try {
      progress.pollOrYield();
      checkNotStalled();
      return isDone() ? status() : null;
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  /** Waits for one request, and returns its index: {@link MPI#UNDEFINED} if none is active. */
  public static int waitAny(Request[] requests) throws MPIException {
    return waitAnyStatus(requests).getIndex();
  }

  /** {@link #waitAny} with a status, which has the index. */
  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    return Objects.requireNonNull(RequestArrays.any(requests, true));
  }

  /**
   * Completes one finished request, and returns its index: {@link MPI#UNDEFINED} if there is none.
   */
  public static int testAny(Request[] requests) throws MPIException {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  /** {@link #testAny} with a status. It is null if requests are active and none has finished. */
  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    return RequestArrays.any(requests, false);
  }

  /** Waits for all the requests. */
  public static void waitAll(Request[] requests) throws MPIException {
    RequestArrays.all(requests, true, false);
  }

  /** {@link #waitAll} with a status for each request. */
  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    return Objects.requireNonNull(RequestArrays.all(requests, true, true));
  }

  /** Completes all the requests if all have finished, and otherwise none. */
  public static boolean testAll(Request[] requests) throws MPIException {
    return RequestArrays.all(requests, false, false) != null;
  }

  /** {@link #testAll} with a status for each request, or null if some have not finished. */
  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    return RequestArrays.all(requests, false, true);
  }

  /**
   * Waits for at least one request, and returns the indices of all that finished: null if none is
   * active.
   */
  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return indicesOf(waitSomeStatus(requests));
  }

  /** {@link #waitSome} with statuses, which have the indices. */
  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    return RequestArrays.some(requests, true);
  }

  /** Like {@link #waitSome}, but returns no indices rather than wait. */
  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return indicesOf(testSomeStatus(requests));
  }

  /** {@link #testSome} with statuses, which have the indices. */
  public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
    return RequestArrays.some(requests, false);
  }

  /** Like {@link #testAnyStatus}, but leaves the requests active. */
  public static @Nullable Status getStatusAny(Request[] requests) throws MPIException {
    Status[] finished = getStatusSome(requests);
    return finished == null ? new Status() : finished.length == 0 ? null : finished[0];
  }

  /** Like {@link #testAllStatus}, but leaves the requests active. */
  public static Status @Nullable [] getStatusAll(Request[] requests) throws MPIException {
    return RequestArrays.peekAll(requests);
  }

  /** Like {@link #testSomeStatus}, but leaves the requests active. */
  public static Status @Nullable [] getStatusSome(Request[] requests) throws MPIException {
    return RequestArrays.peekSome(requests);
  }

  /** Returns null if the operation has not finished. */
  @CompilationRoot
  private @Nullable Status complete(boolean blocking, boolean withStatus) {
    if (operation == null) {
      return withStatus ? new Status() : Status.IGNORED;
    }
    Progress progress = comm.enter();
    try {
      if (blocking) {
        await(progress);
      } else {
        progress.pollOrYield();
      }
      return !isDone() ? null : hasSucceeded() ? retire(withStatus) : retireAt(MPI.UNDEFINED);
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  // The rest needs the progress lock.

  /** Retires a request that is done, and gives its failure, with its status, to its handler. */
  final Status retireAt(int index) {
    Status received = Status.of(operation).at(index);
    try {
      return retire(true).at(index);
    } catch (MpiFailure e) {
      throw comm.fail(MPIException.of(e).with(received));
    }
  }

  final void await(Progress progress) {
    for (int idle = 0; !isDone(); ) {
      idle = progress.stepForFrame(idle);
    }
  }

  /** True also for a request that is not active, or is stalled: a wait for it is over. */
  boolean isDone() {
    return operation == null || operation.isDone() || isStalled();
  }

  /** Whether retiring it is sure to succeed, and to run none of the program's code. */
  boolean hasSucceeded() {
    return operation == null || (operation.isDone() && operation.failure() == null);
  }

  Status status() {
    return operation == null ? new Status() : Status.of(operation);
  }

  /** Deactivates a finished request, and throws its failure. A stalled one stays active. */
  Status retire(boolean withStatus) {
    checkNotStalled();
    Status status = withStatus ? status() : Status.IGNORED;
    Operation finished = operation;
    if (finished != null) {
      MpiFailure failure = finished.failure();
      operation = null;
      dispose(finished);
      if (failure != null) {
        throw failure;
      }
    }
    return status;
  }

  void dispose(Operation finished) {
    finished.release();
  }

  /** The program cannot learn when a freed send finishes, and so when its arena could be closed. */
  private void detachFromArena(Send send) {
    comm.state().messenger.withdrawBuffer(send);
    for (int idle = 0; send.isExposed(); ) {
      idle = comm.state().progress.step(idle);
    }
    try {
      send.continueFromCopy();
    } catch (OutOfMemoryError e) {
      throw new MpiFailure(
          ErrorClass.NO_MEM,
          "the heap has no room for a copy of the freed send's data; wait for the request instead",
          e);
    }
  }

  final boolean isStalled() {
    return operation instanceof Receive receive
        && receive.awaitsAnySource()
        && comm.state().messenger.peerFailures().isStalled(receive);
  }

  private void checkNotStalled() {
    if (isStalled()) {
      throw PeerFailures.stall(ErrorClass.PROC_FAILED_PENDING);
    }
  }

  private Operation checkPointToPoint(String verb) {
    if (operation instanceof Transfer || operation instanceof CompletedOperation) {
      return operation;
    }
    throw new MpiFailure(
        ErrorClass.REQUEST,
        (operation == null
                ? "a null or inactive request"
                : "a running collective, flush or partitioned operation")
            + " cannot be "
            + verb);
  }

  private static int @Nullable [] indicesOf(Status @Nullable [] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
  }
}

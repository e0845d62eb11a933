package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_REQUEST_NULL;
import static dev.rankwire.capi.Abi.MPI_STATUSES_IGNORE;
import static dev.rankwire.capi.Abi.MPI_STATUS_IGNORE;
import static dev.rankwire.capi.Abi.MPI_UNDEFINED;

import mpi.Grequest;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/** Waits and tests, which update the program's handles and statuses even when they fail. */
final class Completion {
  private Completion() {}

  static void waitFor(long handle, long status) {
    Request request = Requests.at(handle);
    try {
      if (status == MPI_STATUS_IGNORE) {
        request.waitFor();
      } else {
        Statuses.write(status, request.waitStatus());
      }
    } finally {
      retire(request, handle);
    }
  }

  static void free(long handle) {
    Request request = Requests.notNull(Requests.at(handle));
    request.free();
    retire(request, handle);
  }

  /** A test that fails has completed its requests, and must say so. */
  static void assumeDone(long flag) {
    CMemory.putInt(CMemory.checkNotNull(flag, "flag"), 1);
  }

  static boolean test(long handle, long status) {
    Request request = Requests.at(handle);
    try {
      return status == MPI_STATUS_IGNORE
          ? request.test()
          : Statuses.write(status, request.testStatus());
    } finally {
      retire(request, handle);
    }
  }

  static boolean all(int count, long handles, long statuses, boolean blocking) {
    Request[] requests = Requests.at(handles, count);
    CMemory.length(statuses, count, "the array of statuses");
    try {
      if (statuses != MPI_STATUSES_IGNORE) {
        return Statuses.writeAll(
            statuses, blocking ? Request.waitAllStatus(requests) : Request.testAllStatus(requests));
      } else if (!blocking) {
        return Request.testAll(requests);
      }
      Request.waitAll(requests);
      return true;
    } catch (MPIException e) {
      Statuses.writeAll(statuses, e.getStatuses());
      throw e;
    } finally {
      retire(requests, handles);
    }
  }

  static boolean any(int count, long handles, long index, long status, boolean blocking) {
    Request[] requests = Requests.at(handles, count);
    CMemory.putInt(CMemory.checkNotNull(index, "index"), MPI_UNDEFINED);
    try {
      Status done = blocking ? Request.waitAnyStatus(requests) : Request.testAnyStatus(requests);
      if (done != null) {
        CMemory.putInt(index, done.getIndex());
      }
      return Statuses.write(status, done);
    } catch (MPIException e) {
      for (Status failed : e.getStatuses()) {
        CMemory.putInt(index, failed.getIndex());
      }
      throw e;
    } finally {
      retire(requests, handles);
    }
  }

  static void some(
      int count, long handles, long outcount, long indices, long statuses, boolean blocking) {
    Request[] requests = Requests.at(handles, count);
    checkOutputs(count, outcount, indices, statuses);
    try {
      Status[] done =
          blocking ? Request.waitSomeStatus(requests) : Request.testSomeStatus(requests);
      writeIndices(outcount, indices, done);
      Statuses.writeAll(statuses, done);
    } catch (MPIException e) {
      writeIndices(outcount, indices, e.getStatuses());
      Statuses.writeAll(statuses, e.getStatuses());
      throw e;
    } finally {
      retire(requests, handles);
    }
  }

  static void peekSome(Request[] requests, long outcount, long indices, long statuses) {
    checkOutputs(requests.length, outcount, indices, statuses);
    Status[] done = Request.getStatusSome(requests);
    writeIndices(outcount, indices, done);
    Statuses.writeAll(statuses, done);
  }

  private static void checkOutputs(int count, long outcount, long indices, long statuses) {
    CMemory.checkNotNull(outcount, "outcount");
    CMemory.length(indices, count, "the array of indices");
    CMemory.length(statuses, count, "the array of statuses");
  }

  /** {@code done} is null if no request was active. */
  private static void writeIndices(long outcount, long indices, Status @Nullable [] done) {
    CMemory.putInt(outcount, done == null ? MPI_UNDEFINED : done.length);
    for (int i = 0; done != null && i < done.length; i++) {
      CMemory.putInt(indices + (long) Integer.BYTES * i, done[i].getIndex());
    }
  }

  private static void retire(Request[] requests, long handles) {
    for (int i = 0; i < requests.length; i++) {
      retire(requests[i], handles + (long) Integer.BYTES * i);
    }
  }

  private static void retire(Request request, long handle) {
    if (request.isNull()) {
      // A generalized request gives up its handle in its last callback, be that earlier or later.
      if (request != MPI.REQUEST_NULL && !(request instanceof Grequest)) {
        Requests.release(CMemory.getInt(handle));
      }
      CMemory.putInt(handle, MPI_REQUEST_NULL);
    }
  }
}

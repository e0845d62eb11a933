package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Waits and tests on arrays of requests. */
final class RequestArrays {
  private static final Status[] NO_STATUSES = {};

  private RequestArrays() {}

  /** Returns null if some request has not finished. */
  @CompilationRoot
  static Status @Nullable [] all(Request[] requests, boolean blocking, boolean withStatuses) {
    Comm comm = commOfActive(requests);
    if (comm == null) {
      return withStatuses ? retire(requests, true) : NO_STATUSES;
    }
    Progress progress = comm.enter();
    try {
      if (!blocking) {
        progress.pollOrYield();
      }
      boolean succeeded = true;
      for (Request request : requests) {
        if (request != null) {
          if (blocking) {
            request.await(progress);
          } else if (!request.isDone()) {
            return null;
          }
          succeeded &= request.hasSucceeded();
        }
      }
      // A receive that was stalled may have matched since, and still be under way.
      for (int idle = 0; !succeeded && !areDone(requests); ) {
        idle = progress.step(idle);
      }
      return succeeded && !withStatuses ? retireQuietly(requests) : retire(requests, true);
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  /** Returns null if requests are active and none has finished. */
  static @Nullable Status any(Request[] requests, boolean blocking) {
    Comm comm = commOfActive(requests);
    if (comm == null) {
      return new Status();
    }
    Progress progress = comm.enter();
    try {
      int index = seekFinished(requests, progress, blocking);
      if (index < 0) {
        return null;
      }
      Request done = requests[index];
      return done.hasSucceeded() ? done.retire(true).at(index) : done.retireAt(index);
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  /** Returns null if no request is active. */
  static Status @Nullable [] some(Request[] requests, boolean blocking) {
    Comm comm = commOfActive(requests);
    if (comm == null) {
      return null;
    }
    return comm.call(
        () -> {
          seekFinished(requests, comm.state().progress, blocking);
          return retire(requests, false);
        });
  }

  /** The statuses of the finished requests, which stay active. Null if no request is active. */
  static Status @Nullable [] peekSome(Request[] requests) {
    Comm comm = commOfActive(requests);
    if (comm == null) {
      return null;
    }
    return comm.call(
        () -> {
          comm.state().progress.pollOrYield();
          List<Status> statuses = new ArrayList<>();
          for (int i = 0; i < requests.length; i++) {
            if (isActive(requests[i]) && requests[i].isDone() && !requests[i].isStalled()) {
              statuses.add(requests[i].status().at(i));
            }
          }
          return statuses.toArray(NO_STATUSES);
        });
  }

  /** As {@link #peekSome}, with a status for every request. Null if one has not finished. */
  static Status @Nullable [] peekAll(Request[] requests) {
    Status[] finished = Objects.requireNonNullElse(peekSome(requests), NO_STATUSES);
    if (finished.length < Arrays.stream(requests).filter(RequestArrays::isActive).count()) {
      return null;
    }
    Status[] all = new Status[requests.length];
    Arrays.setAll(all, i -> new Status().at(i));
    for (Status status : finished) {
      all[status.getIndex()] = status;
    }
    return all;
  }

  private static int seekFinished(Request[] requests, Progress progress, boolean blocking) {
    progress.pollOrYield();
    for (int idle = 0; ; idle = progress.stepForFrame(idle)) {
      for (int i = 0; i < requests.length; i++) {
        if (isActive(requests[i]) && requests[i].isDone()) {
          return i;
        }
      }
      if (!blocking) {
        return -1;
      }
    }
  }

  private static boolean areDone(Request[] requests) {
    return Arrays.stream(requests).allMatch(request -> request == null || request.isDone());
  }

  private static Status[] retireQuietly(Request[] requests) {
    for (Request request : requests) {
      if (request != null) {
        request.retire(false);
      }
    }
    return NO_STATUSES;
  }

  /** Retires every finished request, also after one that failed. */
  private static Status[] retire(Request[] requests, boolean withInactive) {
    List<Status> statuses = new ArrayList<>();
    MPIException first = null;
    int failed = 0;
    for (int i = 0; i < requests.length; i++) {
      Request request = requests[i];
      if (isActive(request) && request.isDone()) {
        Status received = Status.of(request.operation);
        try {
          statuses.add(request.retire(true).at(i));
        } catch (MpiFailure e) {
          MPIException error = MPIException.of(e);
          statuses.add(received.at(i).failed(error.getErrorCode()));
          if (first == null) {
            first = error;
            failed = i;
          }
        }
      } else if (withInactive) {
        statuses.add(new Status().at(i));
      }
    }
    Status[] all = statuses.toArray(NO_STATUSES);
    if (first != null) {
      MpiFailure summary =
          new MpiFailure(
              ErrorClass.IN_STATUS, "request " + failed + " failed with " + first.getMessage());
      throw requests[failed].comm.fail(MPIException.of(summary).with(all));
    }
    return all;
  }

  private static @Nullable Comm commOfActive(Request[] requests) {
    for (Request request : Errhandler.given(requests, "the array of requests")) {
      if (isActive(request)) {
        return request.comm;
      }
    }
    return null;
  }

  private static boolean isActive(@Nullable Request request) {
    return request != null && request.operation != null;
  }
}

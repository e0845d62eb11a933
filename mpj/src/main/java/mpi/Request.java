package mpi;

import dev.rankwire.mpj.Transfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A nonblocking send or receive. Once completed it is null, and calls on arrays pass over it. */
public class Request {
  /** Null unless it is active. */
  @Nullable Transfer transfer;

  Request(@Nullable Transfer transfer) {
    this.transfer = transfer;
  }

  public Status Wait() throws MPIException {
    Transfer active = transfer;
    if (active == null) {
      return new Status();
    }
    transfer = null;
    return new Status(active.await(), active.type());
  }

  /** The status if it has finished, or else null. */
  public @Nullable Status Test() throws MPIException {
    return isDone() ? Wait() : null;
  }

  public boolean Is_null() throws MPIException {
    return transfer == null;
  }

  /** It must still be completed: see {@link Status#Test_cancelled}. */
  public void Cancel() throws MPIException {
    if (transfer != null) {
      transfer.cancel();
    }
  }

  /**
   * Completes one request. The status has its index, or {@link MPI#UNDEFINED} if none is active.
   */
  public static Status Waitany(Request[] requests) throws MPIException {
    @Nullable Transfer[] transfers = transfersOf(requests);
    if (Arrays.stream(transfers).allMatch(Objects::isNull)) {
      return new Status();
    }
    int index = Transfer.awaitAny(transfers);
    return requests[index].Wait().at(index);
  }

  /** Completes one request that has finished, or returns null. */
  public static @Nullable Status Testany(Request[] requests) throws MPIException {
    for (int i = 0; i < requests.length; i++) {
      if (hasFinished(requests[i])) {
        return requests[i].Wait().at(i);
      }
    }
    return null;
  }

  public static Status[] Waitall(Request[] requests) throws MPIException {
    Transfer.pollTogether(transfersOf(requests));
    Status[] statuses = new Status[requests.length];
    for (int i = 0; i < requests.length; i++) {
      statuses[i] = (requests[i] == null ? new Status() : requests[i].Wait()).at(i);
    }
    return statuses;
  }

  /**
   * Completes all the requests if all have finished. Otherwise it completes none, and returns null.
   */
  public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
    for (Request request : requests) {
      if (request != null && !request.isDone()) {
        return null;
      }
    }
    return Waitall(requests);
  }

  /** Waits for one request unless none is active, and completes all that have finished. */
  public static Status[] Waitsome(Request[] requests) throws MPIException {
    @Nullable Transfer[] transfers = transfersOf(requests);
    if (Arrays.stream(transfers).anyMatch(Objects::nonNull)) {
      Transfer.awaitAny(transfers);
    }
    return Testsome(requests);
  }

  /** Completes all the requests that have finished. */
  public static Status[] Testsome(Request[] requests) throws MPIException {
    List<Status> statuses = new ArrayList<>();
    for (int i = 0; i < requests.length; i++) {
      if (hasFinished(requests[i])) {
        statuses.add(requests[i].Wait().at(i));
      }
    }
    return statuses.toArray(new Status[0]);
  }

  private boolean isDone() {
    return transfer == null || transfer.isDone();
  }

  private static boolean hasFinished(@Nullable Request request) {
    return request != null && request.transfer != null && request.isDone();
  }

  private static @Nullable Transfer[] transfersOf(Request[] requests) {
    @Nullable Transfer[] transfers = new Transfer[requests.length];
    for (int i = 0; i < requests.length; i++) {
      transfers[i] = requests[i] == null ? null : requests[i].transfer;
    }
    return transfers;
  }
}

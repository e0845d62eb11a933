package dev.rankwire.mpj;

import java.util.Objects;
import mpi.MPI;
import mpi.ObjectRequest;
import mpi.Request;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/** A nonblocking send or receive. */
public final class Transfer {
  /** What a wait waits for: the null request for an eager send, which needs no receive. */
  private final Request awaited;

  private final Outbox.@Nullable Entry send;
  private final @Nullable Items target;

  /** Set if a wait for several has completed the request. */
  private @Nullable Status completed;

  /** {@code send} is null if it has finished. */
  Transfer(Outbox.@Nullable Entry send) {
    this.awaited = send != null && send.awaited ? send.request : MPI.REQUEST_NULL;
    this.send = send;
    this.target = null;
  }

  Transfer(Request receive, Items target) {
    this.awaited = receive;
    this.send = null;
    this.target = target;
  }

  /** What its counts are in, or null for a send. */
  public @Nullable ItemType type() {
    return target == null ? null : target.type();
  }

  /** Waits for it, and finishes it. */
  public Receipt await() {
    World.checkRunning();
    Status status = completed != null ? completed : awaited.waitStatus();
    if (send != null) {
      send.poll();
    }
    if (!(awaited instanceof ObjectRequest<?> objects)
        || target == null
        || status.isCancelled()
        || status.getSource() < 0) {
      return Receipt.of(status);
    }
    int elements = target.store(objects.waitObject());
    boolean packed = target.type().base == BaseType.PACKED;
    return Receipt.of(status, packed ? elements : status.getCountLong(MPI.BYTE), elements);
  }

  /** Whether {@link #await} would return at once. */
  public boolean isDone() {
    World.checkRunning();
    return awaited.getStatus() != null;
  }

  /** An eager send is as good as delivered, and is not cancelled. */
  public void cancel() {
    World.checkRunning();
    if (!awaited.isNull()) {
      awaited.cancel();
    }
  }

  /** Waits until one of them {@link #isDone}, and returns its index. Not all may be null. */
  public static int awaitAny(@Nullable Transfer[] transfers) {
    World.checkRunning();
    Request[] requests = new Request[transfers.length];
    for (int i = 0; i < requests.length; i++) {
      Transfer transfer = transfers[i];
      requests[i] = transfer == null ? MPI.REQUEST_NULL : transfer.awaited;
      if (transfer != null && requests[i].isNull()) {
        return i;
      }
    }
    Status status = Request.waitAnyStatus(requests);
    Objects.requireNonNull(transfers[status.getIndex()]).completed = status;
    return status.getIndex();
  }

  /** Polls once for all the eager sends among them, where their own waits would each poll. */
  public static void pollTogether(@Nullable Transfer[] transfers) {
    World.checkRunning();
    Request[] eager = new Request[transfers.length];
    for (int i = 0; i < eager.length; i++) {
      Transfer transfer = transfers[i];
      Outbox.Entry send = transfer == null ? null : transfer.send;
      eager[i] = send == null || send.awaited ? MPI.REQUEST_NULL : send.request;
    }
    Request.testAll(eager);
  }
}

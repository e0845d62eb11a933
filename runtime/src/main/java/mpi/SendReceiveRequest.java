package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.Transfer;

/**
 * The request of an {@code iSendRecv}. Its own operation is the receive, which gives the status.
 */
final class SendReceiveRequest extends Request {
  private final Request send;

  SendReceiveRequest(Comm comm, Operation send, Operation receive) {
    super(comm, receive);
    this.send = new Request(comm, send);
  }

  @Override
  public void free() throws MPIException {
    send.free();
    super.free();
  }

  /** One half could be cancelled and the other not, and no status could say so. */
  @Override
  public void cancel() throws MPIException {
    throw comm.fail(new MpiFailure(ErrorClass.REQUEST, "an iSendRecv cannot be cancelled"));
  }

  @Override
  boolean isDone() {
    if (!send.isDone()) {
      return false;
    } else if (!send.hasSucceeded() && operation instanceof Transfer receive) {
      // As in the blocking call, the receive of a failed send is not waited for.
      comm.state().messenger.cancel(receive);
    }
    return super.isDone();
  }

  @Override
  boolean hasSucceeded() {
    return send.hasSucceeded() && super.hasSucceeded();
  }

  @Override
  Status retire(boolean withStatus) {
    try {
      return super.retire(withStatus);
    } finally {
      send.retire(false);
    }
  }
}

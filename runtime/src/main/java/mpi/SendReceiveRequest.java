package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * The request of an {@code iSendRecv}. Its own operation is the receive, which gives the status.
 */
final class SendReceiveRequest extends Request {
  private final Request send;
  private final BlockAllocator blocks;

  /** What is sent, if the receive replaces the original. Null once it has been given up. */
  private @Nullable Block copy;

  SendReceiveRequest(Comm comm, Operation send, Operation receive, @Nullable Block copy) {
    super(comm, receive);
    this.send = new Request(comm, send);
    this.copy = copy;
    blocks = comm.state().messenger.blocks();
  }

  @Override
  public void free() throws MPIException {
    Operation sending = send.operation;
    Block sent = copy;
    if (sent != null && sending != null) {
      copy = null;
      send.operation = null;
      comm.run(() -> comm.state().progress.add(() -> releaseIfDone(sending, sent)));
    }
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
      freeCopy();
      send.retire(false);
    }
  }

  private void freeCopy() {
    if (copy != null) {
      blocks.free(copy);
      copy = null;
    }
  }

  private boolean releaseIfDone(Operation sending, Block sent) {
    if (!sending.isDone()) {
      return false;
    }
    sending.release();
    blocks.free(sent);
    return true;
  }
}

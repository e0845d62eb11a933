package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.UnexpectedMessage;
import java.lang.foreign.MemorySegment.Scope;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message that a probe has matched, so that no other thread's receive can take it. */
public final class Message {
  /** Null while no message is held. */
  private @Nullable Comm comm;

  /** Null for the message from {@link MPI#PROC_NULL}. */
  private @Nullable UnexpectedMessage unexpected;

  /** A handle that holds no message yet. */
  public Message() {}

  /** Whether it holds no message. */
  public boolean isNull() {
    return comm == null;
  }

  /** Whether it holds the empty message from {@link MPI#PROC_NULL}. */
  public boolean isNoProc() {
    return comm != null && unexpected == null;
  }

  /** Waits for a matching message, and holds it. */
  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    return Objects.requireNonNull(probe(source, tag, comm, true));
  }

  /** Holds a matching message if there is one, and otherwise returns null. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    return probe(source, tag, comm, false);
  }

  /** Receives the message that is held. */
  public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return mRecv(buf, (long) count, type);
  }

  /** Receives the message that is held. */
  public Status mRecv(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return imRecv(buf, count, type).waitStatus();
  }

  /** Starts receiving the message that is held. */
  public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return imRecv(buf, (long) count, type);
  }

  /** Starts receiving the message that is held. */
  public Request imRecv(@Nullable Object buf, long count, Datatype type) throws MPIException {
    Comm owner = owner();
    return owner.call(
        () -> {
          Region buffer = Buffers.target(new Region(), buf, count, type);
          Scope held = ArenaHolds.acquire(buffer.scope());
          try {
            UnexpectedMessage message = unexpected;
            comm = null;
            unexpected = null;
            return new Request(
                owner,
                message == null
                    ? CompletedOperation.RECEIVE
                    : owner.state().messenger.receiveMatched(buffer, message).holding(held));
          } finally {
            ArenaHolds.release(held);
          }
        });
  }

  /** Receives the message that is held, which is an object: see {@link Comm#recvObject}. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // As in Comm.
  public <T extends @Nullable Object> T mRecvObject() throws MPIException {
    return this.<T>imRecvObject().waitObject();
  }

  /** Starts receiving the message that is held, which is an object. */
  public <T extends @Nullable Object> ObjectRequest<T> imRecvObject() throws MPIException {
    ObjectMessages messages = new ObjectMessages(owner());
    UnexpectedMessage message = unexpected;
    comm = null;
    unexpected = null;
    return messages.startMatched(message);
  }

  private Comm owner() {
    Comm owner = comm;
    if (owner == null) {
      throw Errhandler.raise(
          ErrorClass.REQUEST, "no message is held; call mProbe or imProbe first");
    }
    return owner;
  }

  private @Nullable Status probe(int source, int tag, Comm on, boolean blocking) {
    return Envelope.statusOf(Comm.given(on).messages().probe(source, tag, blocking, this));
  }

  void hold(Comm on, @Nullable UnexpectedMessage message) {
    comm = on;
    unexpected = message;
  }
}

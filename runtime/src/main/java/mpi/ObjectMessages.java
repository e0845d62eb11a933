package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.PeerFailures;
import dev.rankwire.runtime.messaging.Transfer;
import dev.rankwire.runtime.messaging.UnexpectedMessage;
import dev.rankwire.runtime.object.ObjectReceiver;
import dev.rankwire.runtime.serialization.PackedObject;
import dev.rankwire.runtime.serialization.Serializer;
import mpi.PointToPoint.Mode;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives objects. Each is one ordinary message, so it matches as any other does. It is
 * written and read without the lock, since that runs the program's code and may take long.
 */
final class ObjectMessages {
  private final Comm comm;
  private final RankState state;
  private final Communicator communicator;
  private final Serializer serializer;

  ObjectMessages(Comm comm) {
    this.comm = comm;
    communicator = comm.membership().communicator();
    state = comm.state();
    serializer = new Serializer(state.rank().registry(), communicator.rank());
  }

  /** The count of objects that a message's digest tells of. That of any other message is 0. */
  static int countIn(int digest) {
    return digest == 0 ? MPI.UNDEFINED : digest - Messenger.PROGRAM_DIGEST;
  }

  private static int digestOf(@Nullable Object value) {
    int count = value instanceof Object[] array ? array.length : 1;
    return count < Messenger.PROGRAM_DIGEST ? Messenger.PROGRAM_DIGEST + count : 0;
  }

  /** Unless it {@code copies}, the object's arrays are read until the send is done. */
  <T extends @Nullable Object> ObjectRequest<T> startSend(
      Mode mode, boolean copies, T value, int dest, int tag) {
    comm.run(() -> comm.messages().checkDestination(dest, tag));
    if (dest == MPI.PROC_NULL) {
      return ObjectRequest.ofSend(comm, CompletedOperation.SEND, value, 0);
    }
    Region data;
    try {
      data = copies ? Region.of(serializer.toBytes(value)) : serializer.write(value).region();
    } catch (MpiFailure e) {
      comm.run(() -> post(Mode.STANDARD, PackedObject.of(e).region(), dest, tag, 0).release());
      throw comm.fail(e);
    }
    Operation send = comm.call(() -> post(mode, data, dest, tag, digestOf(value)));
    return ObjectRequest.ofSend(comm, send, value, data.size());
  }

  <T extends @Nullable Object> ObjectRequest<T> startReceive(
      @Nullable Class<?> type, int source, int tag) {
    return comm.call(
        () -> {
          comm.messages().checkPattern(source, tag);
          if (type == null) {
            throw new MpiFailure(ErrorClass.ARG, "the class of the object is null");
          }
          ObjectReceiver receiver = new ObjectReceiver(serializer);
          Operation receive =
              source == MPI.PROC_NULL
                  ? CompletedOperation.RECEIVE
                  : state.messenger.receiveAnySize(receiver, communicator, source, tag);
          state.progress.pollIfAwaited();
          return ObjectRequest.ofReceive(comm, receive, receiver, type);
        });
  }

  /** {@code message} is null for the one from {@link MPI#PROC_NULL}. */
  <T extends @Nullable Object> ObjectRequest<T> startMatched(@Nullable UnexpectedMessage message) {
    ObjectReceiver receiver = new ObjectReceiver(serializer);
    Operation receive =
        message == null
            ? CompletedOperation.RECEIVE
            : comm.call(() -> state.messenger.receiveMatchedAnySize(receiver, message));
    return ObjectRequest.ofReceive(comm, receive, receiver, Object.class);
  }

  /** Unlike a request, a blocking receive must not stay posted when a rank that could send dies. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // As the public call is.
  <T extends @Nullable Object> T receive(@Nullable Class<?> type, int source, int tag) {
    ObjectRequest<T> request = startReceive(type, source, tag);
    comm.run(
        () -> {
          request.await(state.progress);
          if (request.operation instanceof Transfer stalled && !stalled.isDone()) {
            state.messenger.cancel(stalled);
            stalled.release();
            throw PeerFailures.stall(ErrorClass.PROC_FAILED);
          }
        });
    return request.waitObject();
  }

  /** Both halves run even if one fails, since a peer waits for each. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  <T extends @Nullable Object> T sendReceive(
      @Nullable Object value, int dest, int sendtag, int source, int recvtag) {
    comm.run(
        () -> {
          comm.messages().checkDestination(dest, sendtag);
          comm.messages().checkPattern(source, recvtag);
        });
    Request send;
    try {
      send = startSend(Mode.STANDARD, false, value, dest, sendtag);
    } catch (RuntimeException e) {
      // An error handler may throw an exception of its own.
      startReceive(Object.class, source, recvtag).free();
      throw e;
    }
    try {
      return receive(Object.class, source, recvtag);
    } finally {
      send.waitFor();
    }
  }

  byte[] pack(@Nullable Object value) {
    return ObjectCalls.unlocked(comm, () -> serializer.toBytes(value));
  }

  @Nullable Object unpack(byte @Nullable [] packed) {
    if (packed == null) {
      throw comm.fail(new MpiFailure(ErrorClass.BUFFER, "the packed object is null"));
    }
    return ObjectCalls.<@Nullable Object>unlocked(comm, () -> serializer.read(packed));
  }

  private Operation post(Mode mode, Region data, int dest, int tag, int digest) {
    Operation send =
        mode == Mode.SYNCHRONOUS
            ? state.messenger.sendSynchronously(data, communicator, dest, tag, digest)
            : state.messenger.send(data, communicator, dest, tag, digest);
    state.progress.pollIfAwaited();
    return send;
  }
}

package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.object.ObjectReceiver;
import dev.rankwire.runtime.serialization.Serializer;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * A send or receive of an object. Any wait or test completes it, also one on an array of requests.
 * The object is read then, by that thread, and {@link #waitObject} returns it.
 *
 * @param <T> the object's type
 */
public final class ObjectRequest<T extends @Nullable Object> extends Request {
  /** Null for a send. */
  private final @Nullable ObjectReceiver receiver;

  private final Class<?> expected;
  private @Nullable Object value;
  private long packedSize;
  private Status finished = new Status();
  private @Nullable MpiFailure failure;

  private ObjectRequest(
      Comm comm, Operation operation, @Nullable ObjectReceiver receiver, Class<?> expected) {
    super(comm, operation);
    this.receiver = receiver;
    this.expected = expected;
  }

  static <T extends @Nullable Object> ObjectRequest<T> ofSend(
      Comm comm, Operation send, T value, long packedSize) {
    ObjectRequest<T> request = new ObjectRequest<>(comm, send, null, Object.class);
    request.value = value;
    request.packedSize = packedSize;
    return request;
  }

  static <T extends @Nullable Object> ObjectRequest<T> ofReceive(
      Comm comm, Operation receive, ObjectReceiver receiver, Class<?> expected) {
    Class<?> boxed = MethodType.methodType(expected).wrap().returnType();
    return new ObjectRequest<>(comm, receive, receiver, boxed);
  }

  /**
   * Waits until the operation has finished, and returns the object that was received or sent. A
   * receive that was cancelled or freed, or is from {@link MPI#PROC_NULL}, gives null. It may be
   * called again, and then gives the same object or the same error.
   */
  public T waitObject() throws MPIException {
    waitFor();
    if (failure != null) {
      throw comm.fail(failure);
    }
    return ObjectCalls.typed(value);
  }

  /** The rank that sent the object, once the receive has been completed. */
  public int getSource() {
    return finished.getSource();
  }

  /** The object's tag, once the receive has been completed. */
  public int getTag() {
    return finished.getTag();
  }

  /** The bytes of the message: for a receive, 0 until it has been completed. */
  public long getPackedSize() {
    return packedSize;
  }

  @Override
  boolean hasSucceeded() {
    return super.hasSucceeded() && (operation == null || receiver == null);
  }

  @Override
  Status retire(boolean withStatus) {
    if (operation == null || !operation.isDone()) {
      return super.retire(withStatus);
    }
    finished = status();
    try {
      Status status = super.retire(true);
      if (receiver != null && !status.isCancelled() && status.getSource() != MPI.PROC_NULL) {
        packedSize = status.getCountLong(MPI.BYTE);
        ObjectReceiver filled = receiver;
        comm.state().progress.runUnlocked(() -> value = checked(filled.read()));
      }
      return status;
    } catch (MpiFailure e) {
      failure = receiver == null ? e : receiver.explain(e);
      throw failure;
    }
  }

  private @Nullable Object checked(@Nullable Object object) {
    if (object != null && !expected.isInstance(object)) {
      throw new MpiFailure(
          ErrorClass.TYPE,
          "rank %d sent a %s with tag %d, where a %s was expected"
              .formatted(getSource(), Serializer.nameOf(object), getTag(), expected.getTypeName()));
    }
    return object;
  }
}

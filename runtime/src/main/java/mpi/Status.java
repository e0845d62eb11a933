package mpi;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Transfer;
import dev.rankwire.runtime.messaging.partitioned.PartitionedReceive;
import org.jspecify.annotations.Nullable;

/** What a receive got, or what a probe saw. */
public final class Status {
  /** Stands for a status that the caller did not ask for, and never sees. */
  static final Status IGNORED = new Status();

  private int source;
  private int tag;
  private long bytes;
  private int digest;
  private int error;
  private int index = MPI.UNDEFINED;
  private boolean cancelled;

  /** The standard's empty status. */
  Status() {
    this(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
  }

  Status(int source, int tag, long bytes) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
  }

  static Status of(@Nullable Operation finished) {
    Status status = new Status();
    if (finished instanceof Transfer transfer && transfer.isCancelled()) {
      status.cancelled = true;
    } else if (finished instanceof Receive receive) {
      status.source = receive.source();
      status.tag = receive.tag();
      status.bytes = receive.bytes();
      status.digest = receive.digest();
    } else if (finished instanceof PartitionedReceive receive) {
      status.source = receive.source();
      status.tag = receive.source() == MPI.PROC_NULL ? MPI.ANY_TAG : receive.tag();
      status.bytes = receive.bytes();
    } else if (finished == CompletedOperation.RECEIVE) {
      status.source = MPI.PROC_NULL;
    }
    return status;
  }

  /** The items received, or {@link MPI#UNDEFINED} if that is no whole number or beyond an int. */
  public int getCount(Datatype datatype) throws MPIException {
    return MPI.narrowed(getCountLong(datatype));
  }

  /** The items received, or {@link MPI#UNDEFINED} if that is no whole number. */
  public long getCountLong(Datatype datatype) throws MPIException {
    long size = mapOf(datatype).size();
    if (size == 0) {
      return 0;
    }
    return bytes % size == 0 ? bytes / size : MPI.UNDEFINED;
  }

  /** The basic values received, also when they do not make whole items. */
  public int getElements(Datatype datatype) throws MPIException {
    return MPI.narrowed(getElementsX(datatype).getCount());
  }

  /** {@link #getElements} for numbers beyond an int. */
  public Count getElementsX(Datatype datatype) throws MPIException {
    long elements = mapOf(datatype).elementsIn(bytes);
    return new Count(elements < 0 ? MPI.UNDEFINED : elements);
  }

  /** Sets what {@link #getElements} returns, for a {@link Grequest}. */
  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  /** {@link #setElements} for numbers beyond an int. */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    if (count == null || count.getCount() < 0) {
      throw Errhandler.raise(ErrorClass.COUNT, "the count is " + count);
    }
    bytes = mapOf(datatype).bytesOf(count.getCount());
  }

  /** Whether {@link Request#cancel} succeeded. */
  public boolean isCancelled() throws MPIException {
    return cancelled;
  }

  /** Sets what {@link #isCancelled} returns, for a {@link Grequest}. */
  public void setCancelled(boolean flag) throws MPIException {
    cancelled = flag;
  }

  /** The sender's rank. */
  public int getSource() {
    return source;
  }

  /** Sets what {@link #getSource} returns, for a {@link Grequest}. */
  public void setSource(int source) {
    this.source = source;
  }

  /** The message's tag. */
  public int getTag() {
    return tag;
  }

  /** Sets what {@link #getTag} returns, for a {@link Grequest}. */
  public void setTag(int tag) {
    this.tag = tag;
  }

  /** The operation's error code, in the statuses of {@link MPIException#getStatuses}. */
  public int getError() {
    return error;
  }

  /** Sets what {@link #getError} returns, for a {@link Grequest}. */
  public void setError(int error) {
    this.error = error;
  }

  /**
   * The request's place in the array of a call that completes several, or {@link MPI#UNDEFINED}.
   */
  public int getIndex() {
    return index;
  }

  /**
   * For the status of a probe or of an {@link ObjectRequest}: the length of the message's object if
   * that is an array of objects, and 1 for any other object. It is {@link MPI#UNDEFINED} if the
   * message is no object, or the array has 2^20 elements or more.
   */
  public int getObjectCount() {
    return ObjectMessages.countIn(digest);
  }

  Status withDigest(int digest) {
    this.digest = digest;
    return this;
  }

  Status at(int index) {
    this.index = index;
    return this;
  }

  Status failed(int error) {
    this.error = error;
    return this;
  }

  private static TypeMap mapOf(Datatype datatype) {
    try {
      return Datatype.mapOf(datatype);
    } catch (MpiFailure e) {
      throw Errhandler.raise(e);
    }
  }
}

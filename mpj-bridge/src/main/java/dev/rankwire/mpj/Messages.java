package dev.rankwire.mpj;

import dev.rankwire.mpj.Sends.Stay;
import mpi.Comm;
import mpi.MPI;
import mpi.ObjectRequest;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's sends and receives. As in MPJ Express, a nonblocking send has copied its data
 * when it returns, and a send of up to 128 KiB does not wait for its receive.
 */
public final class Messages {
  /** A ready send is a standard one. */
  public enum Mode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED
  }

  private static final int EAGER_BYTES = 128 * 1024;

  private final Comm comm;
  private final Sends sends;

  Messages(Comm comm) {
    this.comm = comm;
    this.sends = new Sends(comm);
  }

  public void send(Mode mode, Items items, int destination, int tag) {
    Outbox.Entry unfinished = send(mode, items, destination, tag, true);
    if (unfinished != null) {
      new Transfer(unfinished).await();
    }
  }

  public Transfer start(Mode mode, Items items, int destination, int tag) {
    return new Transfer(send(mode, items, destination, tag, false));
  }

  private Outbox.@Nullable Entry send(
      Mode mode, Items items, int destination, int tag, boolean blocking) {
    int to = Numbers.destination(destination);
    int ourTag = Numbers.sendTag(tag);
    boolean synchronous = mode == Mode.SYNCHRONOUS;
    if (mode == Mode.BUFFERED) {
      World.checkAttached(items.type().serialized ? 0 : items.bytes());
    }
    if (items.type().serialized) {
      ObjectRequest<Object[]> request =
          synchronous
              ? comm.isSendObject(items.objects(), to, ourTag)
              : comm.iSendObject(items.objects(), to, ourTag);
      long bytes = request.getPackedSize();
      return World.OUTBOX.add(request, isEager(mode, bytes), null, bytes);
    }
    boolean eager = isEager(mode, items.bytes());
    Stay stay = eager ? Stay.BRIEFLY : Stay.TO_THE_END;
    return sends.send(items, to, ourTag, synchronous, eager, blocking ? stay : Stay.NOT_AT_ALL);
  }

  public Receipt receive(Items items, int source, int tag) {
    if (items.type().serialized) {
      return startReceive(items, source, tag).await();
    }
    Status status =
        comm.recv(
            items.view(),
            items.count(),
            items.type().datatype,
            Numbers.source(source),
            Numbers.receiveTag(tag));
    return Receipt.of(status, status.getCountLong(MPI.BYTE), Numbers.UNDEFINED);
  }

  public Transfer startReceive(Items items, int source, int tag) {
    int from = Numbers.source(source);
    int ourTag = Numbers.receiveTag(tag);
    return new Transfer(
        items.type().serialized
            ? comm.iRecvObject(from, ourTag)
            : comm.iRecv(items.view(), items.count(), items.type().datatype, from, ourTag),
        items);
  }

  @SuppressWarnings("ReferenceEquality")
  public Receipt exchange(
      Items outgoing, int destination, int sendTag, Items incoming, int source, int receiveTag) {
    if (outgoing.bytes() > EAGER_BYTES && outgoing.buffer() != incoming.buffer()) {
      // This order needs no copy.
      Transfer receive = startReceive(incoming, source, receiveTag);
      send(Mode.STANDARD, outgoing, destination, sendTag);
      return receive.await();
    }
    Transfer send = start(Mode.STANDARD, outgoing, destination, sendTag);
    Receipt receipt = receive(incoming, source, receiveTag);
    send.await();
    return receipt;
  }

  public Receipt probe(int source, int tag) {
    return Receipt.of(comm.probe(Numbers.source(source), Numbers.receiveTag(tag)));
  }

  /** Returns null if there is no such message yet. */
  public @Nullable Receipt peek(int source, int tag) {
    Status status = comm.iProbe(Numbers.source(source), Numbers.receiveTag(tag));
    return status == null ? null : Receipt.of(status);
  }

  private static boolean isEager(Mode mode, long bytes) {
    return mode == Mode.BUFFERED || (mode == Mode.STANDARD && bytes <= EAGER_BYTES);
  }
}

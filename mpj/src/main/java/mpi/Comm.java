package mpi;

import dev.rankwire.mpj.Communicator;
import dev.rankwire.mpj.Errors;
import dev.rankwire.mpj.Items;
import dev.rankwire.mpj.Messages.Mode;
import dev.rankwire.mpj.Numbers;
import dev.rankwire.mpj.Receipt;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A communicator, with its sends and receives. */
public class Comm {
  /** Its ranks. For an intercommunicator, the remote ones. */
  public Group group;

  final Communicator communicator;
  final Map<Integer, Object> attributes = new ConcurrentHashMap<>();

  private final int size;
  private final int rank;

  Comm(Communicator communicator) {
    this.communicator = communicator;
    group = new Group(communicator.group());
    size = group.Size();
    rank = group.Rank();
  }

  static Items items(@Nullable Object buf, int offset, int count, Datatype datatype) {
    return new Items(buf, offset, count, Datatype.of(datatype));
  }

  private static Communicator of(Comm comm) {
    return Errors.given(comm, "the communicator").communicator;
  }

  public int Size() throws MPIException {
    return size;
  }

  /** This rank, or {@link MPI#UNDEFINED} if it is no member. */
  public int Rank() throws MPIException {
    return rank;
  }

  public Group Group() throws MPIException {
    return new Group(communicator.group());
  }

  public static int Compare(Comm comm1, Comm comm2) throws MPIException {
    return of(comm1).compare(of(comm2));
  }

  /** Does nothing, as in MPJ Express: a communicator lasts until {@link MPI#Finalize}. */
  public void Free() throws MPIException {}

  public boolean Test_inter() throws MPIException {
    return false;
  }

  /** Call it on a communicator that has both leaders. */
  public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return new Intercomm(communicator.connect(of(localComm), localLeader, remoteLeader, tag));
  }

  public Object Attr_get(int keyval) throws MPIException {
    return Errors.given(attributes.get(keyval), "the attribute " + keyval);
  }

  public void Attr_delete(int keyval) throws MPIException {
    attributes.remove(keyval);
  }

  /** Up to 128 KiB, it does not wait for the receive. */
  public void Send(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    communicator.messages().send(Mode.STANDARD, items(buf, offset, count, datatype), dest, tag);
  }

  /** Copies the data, and starts a {@link #Send}. */
  public Request Isend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Request(
        communicator
            .messages()
            .start(Mode.STANDARD, items(buf, offset, count, datatype), dest, tag));
  }

  public Prequest Send_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> Isend(buf, offset, count, datatype, dest, tag));
  }

  /** Waits for the receive. */
  public void Ssend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    communicator.messages().send(Mode.SYNCHRONOUS, items(buf, offset, count, datatype), dest, tag);
  }

  /** Copies the data, and starts a {@link #Ssend}. */
  public Request Issend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Request(
        communicator
            .messages()
            .start(Mode.SYNCHRONOUS, items(buf, offset, count, datatype), dest, tag));
  }

  public Prequest Ssend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
    return new Prequest(() -> Issend(buf, offset, count, datatype, dest, tag));
  }

  /** Does not wait for the receive, and needs {@link MPI#Buffer_attach}. */
  public void Bsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    communicator.messages().send(Mode.BUFFERED, items(buf, offset, count, datatype), dest, tag);
  }

  /** Copies the data, and starts a {@link #Bsend}. */
  public Request Ibsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Request(
        communicator
            .messages()
            .start(Mode.BUFFERED, items(buf, offset, count, datatype), dest, tag));
  }

  public Prequest Bsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
    return new Prequest(() -> Ibsend(buf, offset, count, datatype, dest, tag));
  }

  /** The same as {@link #Send}. */
  public void Rsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    communicator.messages().send(Mode.STANDARD, items(buf, offset, count, datatype), dest, tag);
  }

  /** Copies the data, and starts a {@link #Rsend}. */
  public Request Irsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Request(
        communicator
            .messages()
            .start(Mode.STANDARD, items(buf, offset, count, datatype), dest, tag));
  }

  public Prequest Rsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
    return new Prequest(() -> Irsend(buf, offset, count, datatype, dest, tag));
  }

  public Status Recv(Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    Items items = items(buf, offset, count, datatype);
    return new Status(communicator.messages().receive(items, source, tag), items.type());
  }

  public Request Irecv(Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return new Request(
        communicator.messages().startReceive(items(buf, offset, count, datatype), source, tag));
  }

  public Prequest Recv_init(
      Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return new Prequest(() -> Irecv(buf, offset, count, datatype, source, tag));
  }

  public Status Sendrecv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    Items outgoing = items(sendbuf, sendoffset, sendcount, sendtype);
    Items incoming = items(recvbuf, recvoffset, recvcount, recvtype);
    return new Status(
        communicator.messages().exchange(outgoing, dest, sendtag, incoming, source, recvtag),
        incoming.type());
  }

  public Status Sendrecv_replace(
      Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return Sendrecv(
        buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
  }

  public Status Probe(int source, int tag) throws MPIException {
    return new Status(communicator.messages().probe(source, tag), null);
  }

  /** Returns null if there is no such message yet. */
  public @Nullable Status Iprobe(int source, int tag) throws MPIException {
    Receipt receipt = communicator.messages().peek(source, tag);
    return receipt == null ? null : new Status(receipt, null);
  }

  /** The bytes that {@link #Pack} adds. Objects count as none, and the buffer grows for them. */
  public int Pack_size(int incount, Datatype datatype) throws MPIException {
    return Math.multiplyExact(incount, Datatype.of(datatype).bytes());
  }

  /** Returns the position after what it has packed. */
  public int Pack(
      Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position)
      throws MPIException {
    return outbuf.put(position, items(inbuf, offset, incount, datatype).pack());
  }

  /** Returns the position after what it has unpacked. */
  public int Unpack(
      mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
      throws MPIException {
    return items(outbuf, offset, outcount, datatype).unpack(inbuf.get(), position);
  }

  /** {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
  public int Topo_test() throws MPIException {
    return Numbers.UNDEFINED;
  }

  /** Ends the job, with this exit status. */
  public void Abort(int errorcode) throws MPIException {
    communicator.abort(errorcode);
  }

  /** A duplicate, whose messages are apart from this one's. It is collective. */
  @Override
  public Object clone() throws MPIException {
    return new Comm(communicator.duplicate());
  }
}

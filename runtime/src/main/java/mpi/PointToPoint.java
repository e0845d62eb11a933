package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.PeerFailures;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Transfer;
import dev.rankwire.runtime.messaging.UnexpectedMessage;
import dev.rankwire.runtime.messaging.partitioned.PartitionedChannel;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.lang.foreign.MemorySegment.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Checks and runs one communicator's sends and receives. The calls that programs make in loops
 * spell out their locking and error handling, because a lambda would allocate.
 */
final class PointToPoint {
  /** A ready send is a standard one, as the standard allows. */
  enum Mode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED
  }

  private final Comm comm;
  private final RankState state;
  private final Messenger messenger;
  private final Progress progress;
  private final Communicator communicator;

  /** Reused by every call, which is done with it before it lets another thread in. */
  private final Region view = new Region();

  private final Region secondView = new Region();

  private Envelope envelope = new Envelope();

  PointToPoint(Comm comm, RankState state, Communicator communicator) {
    this.comm = comm;
    this.state = state;
    this.messenger = state.messenger;
    this.progress = state.progress;
    this.communicator = communicator;
  }

  @CompilationRoot
  void send(Mode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
    progress.enter();
    try {
      state.complete(post(mode, outgoing(view, buf, count, type, dest, tag), dest, tag));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request startSend(Mode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
    progress.enter();
    try {
      Region data = outgoing(view, buf, count, type, dest, tag);
      boolean held =
          mode == Mode.STANDARD && dest >= 0 && messenger.expectMore(data, communicator, dest);
      Operation send = post(mode, data, dest, tag);
      return held ? new Request(comm, send) : state.started(comm, send);
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Envelope receive(@Nullable Object buf, long count, Datatype type, int source, int tag) {
    progress.enter();
    try {
      return finish(post(incoming(view, buf, count, type, source, tag), source, tag));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request startReceive(@Nullable Object buf, long count, Datatype type, int source, int tag) {
    progress.enter();
    try {
      return state.started(comm, post(incoming(view, buf, count, type, source, tag), source, tag));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  /** If both halves use the same items of one buffer, what is sent is what it held before. */
  @CompilationRoot
  Envelope sendReceive(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    progress.enter();
    try {
      return exchange(
          outgoing(view, sendbuf, sendcount, sendtype, dest, sendtag),
          dest,
          sendtag,
          incoming(secondView, recvbuf, recvcount, recvtype, source, recvtag),
          source,
          recvtag,
          Buffers.isSame(sendbuf, recvbuf) && sendtype == recvtype);
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      secondView.clear();
      leave();
    }
  }

  /** As {@link #sendReceive}. */
  Request startSendReceive(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    return comm.call(
        () -> {
          Region data = outgoing(new Region(), sendbuf, sendcount, sendtype, dest, sendtag);
          Region buffer = incoming(new Region(), recvbuf, recvcount, recvtype, source, recvtag);
          boolean replaces = Buffers.isSame(sendbuf, recvbuf) && sendtype == recvtype;
          Scope held = ArenaHolds.acquire(buffer.scope());
          try {
            Region sent = replaces ? new Region() : data;
            Block copy = replaces ? messenger.blocks().copy(data, sent) : null;
            Operation send = post(Mode.STANDARD, sent, dest, sendtag);
            Request request =
                new SendReceiveRequest(comm, send, post(buffer, source, recvtag), copy);
            progress.pollIfAwaited();
            return request;
          } finally {
            ArenaHolds.release(held);
          }
        });
  }

  Prequest partitionedSendInit(
      @Nullable Object buf, int partitions, long count, Datatype type, int dest, int tag) {
    return comm.call(
        () -> {
          Region data = outgoing(new Region(), buf, items(partitions, count), type, dest, tag);
          return Prequest.ofPartitions(comm, partitioned().send(data, partitions, dest, tag));
        });
  }

  Prequest partitionedReceiveInit(
      @Nullable Object buf, int partitions, long count, Datatype type, int source, int tag) {
    return comm.call(
        () -> {
          if (source == MPI.ANY_SOURCE || tag == MPI.ANY_TAG) {
            throw new MpiFailure(
                source == MPI.ANY_SOURCE ? ErrorClass.RANK : ErrorClass.TAG,
                "a partitioned receive takes neither ANY_SOURCE nor ANY_TAG");
          }
          Region buffer = incoming(new Region(), buf, items(partitions, count), type, source, tag);
          return Prequest.ofPartitions(
              comm, partitioned().receive(buffer, partitions, source, tag));
        });
  }

  private PartitionedChannel partitioned() {
    return comm.membership().partitioned(state.rank());
  }

  private static long items(int partitions, long count) {
    if (partitions < 0) {
      throw new MpiFailure(ErrorClass.ARG, "there cannot be " + partitions + " partitions");
    } else if (count < 0 || count > Long.MAX_VALUE / Math.max(1, partitions)) {
      throw new MpiFailure(
          ErrorClass.COUNT, partitions + " partitions cannot have " + count + " items each");
    }
    return partitions * count;
  }

  Prequest sendInit(Mode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
    Region data = comm.call(() -> outgoing(new Region(), buf, count, type, dest, tag));
    return Prequest.ofTransfers(comm, () -> post(mode, data, dest, tag));
  }

  Prequest receiveInit(@Nullable Object buf, long count, Datatype type, int source, int tag) {
    Region buffer = comm.call(() -> incoming(new Region(), buf, count, type, source, tag));
    return Prequest.ofTransfers(comm, () -> post(buffer, source, tag));
  }

  /**
   * If {@code matched} is given, this is a matched probe, which stores the message there. Returns
   * null if there is no message yet.
   */
  @CompilationRoot
  @Nullable Envelope probe(int source, int tag, boolean blocking, @Nullable Message matched) {
    progress.enter();
    try {
      checkPattern(source, tag);
      if (source == MPI.PROC_NULL) {
        if (matched != null) {
          matched.hold(comm, null);
        }
        return envelope(MPI.PROC_NULL, MPI.ANY_TAG, 0);
      }
      if (blocking) {
        progress.pollIfAwaited();
      } else {
        progress.pollOrYield();
      }
      UnexpectedMessage unexpected = messenger.probe(communicator, source, tag);
      for (int idle = 0; unexpected == null && blocking; ) {
        idle = progress.stepForFrame(idle);
        unexpected = messenger.probe(communicator, source, tag);
      }
      if (unexpected == null) {
        return null;
      } else if (matched != null) {
        matched.hold(comm, messenger.matchedProbe(communicator, source, tag));
      }
      return envelope(unexpected.source(), unexpected.tag(), unexpected.size())
          .withDigest(unexpected.digest());
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  private void leave() {
    view.clear();
    progress.exit();
  }

  private Operation post(Mode mode, Region data, int dest, int tag) {
    Scope held = ArenaHolds.acquire(data.scope());
    try {
      return postHeld(mode, data, dest, tag).holding(held);
    } finally {
      ArenaHolds.release(held);
    }
  }

  private Operation postHeld(Mode mode, Region data, int dest, int tag) {
    if (dest == MPI.PROC_NULL) {
      return CompletedOperation.SEND;
    } else if (mode == Mode.STANDARD) {
      return messenger.send(data, communicator, dest, tag);
    } else if (mode == Mode.SYNCHRONOUS) {
      return messenger.sendSynchronously(data, communicator, dest, tag);
    }
    comm.bufferInUse().send(data, communicator, dest, tag);
    return CompletedOperation.SEND;
  }

  private Operation post(Region buffer, int source, int tag) {
    Scope held = ArenaHolds.acquire(buffer.scope());
    try {
      return source == MPI.PROC_NULL
          ? CompletedOperation.RECEIVE
          : messenger.receive(buffer, communicator, source, tag).holding(held);
    } finally {
      ArenaHolds.release(held);
    }
  }

  private Envelope exchange(
      Region data,
      int dest,
      int sendtag,
      Region buffer,
      int source,
      int recvtag,
      boolean replaces) {
    // A buffer of either half that cannot be held must be found before the other has started.
    Scope held = ArenaHolds.acquire(buffer.scope());
    Block copy = null;
    try {
      Region sent = data;
      if (replaces) {
        sent = new Region();
        copy = messenger.blocks().copy(data, sent);
      }
      Operation send = post(Mode.STANDARD, sent, dest, sendtag);
      Operation receive = post(buffer, source, recvtag);
      completeOrWithdraw(send, receive);
      return finish(receive);
    } finally {
      if (copy != null) {
        messenger.blocks().free(copy);
      }
      ArenaHolds.release(held);
    }
  }

  @CompilationRoot
  private Envelope finish(Operation operation) {
    if (!(operation instanceof Receive receive)) {
      state.complete(operation);
      return envelope(MPI.PROC_NULL, MPI.ANY_TAG, 0);
    }
    if (receive.awaitsAnySource()) {
      awaitMatch(receive);
    }
    progress.await(receive);
    int source = receive.source();
    int tag = receive.tag();
    long bytes = receive.bytes();
    try {
      state.complete(receive);
    } catch (MpiFailure e) {
      throw comm.fail(MPIException.of(e).with(new Status(source, tag, bytes)));
    }
    return envelope(source, tag, bytes);
  }

  private Envelope envelope(int source, int tag, long bytes) {
    if (!envelope.isCallers()) {
      envelope = new Envelope();
    }
    return envelope.set(source, tag, bytes);
  }

  private void awaitMatch(Receive wildcard) {
    for (int idle = 0; wildcard.awaitsAnySource(); ) {
      idle = progress.stepForFrame(idle);
      if (messenger.peerFailures().isStalled(wildcard)) {
        messenger.cancel(wildcard);
        wildcard.release();
        throw PeerFailures.stall(ErrorClass.PROC_FAILED);
      }
    }
  }

  /** A failed call must not leave its receive to write into the buffer later. */
  private void completeOrWithdraw(Operation send, Operation receive) {
    try {
      state.complete(send);
    } catch (MpiFailure e) {
      if (receive instanceof Transfer transfer) {
        messenger.cancel(transfer);
      }
      progress.await(receive);
      receive.release();
      throw e;
    }
  }

  private Region outgoing(
      Region into, @Nullable Object buf, long count, Datatype type, int dest, int tag) {
    checkDestination(dest, tag);
    return Buffers.source(into, buf, count, type);
  }

  void checkDestination(int dest, int tag) {
    if (tag < 0 || dest < 0 || dest >= communicator.size()) {
      checkTag(tag);
      checkRank(dest);
    }
  }

  private Region incoming(
      Region into, @Nullable Object buf, long count, Datatype type, int source, int tag) {
    checkPattern(source, tag);
    return Buffers.target(into, buf, count, type);
  }

  void checkPattern(int source, int tag) {
    if (tag != MPI.ANY_TAG) {
      checkTag(tag);
    }
    if (source < MPI.ANY_SOURCE || source >= communicator.size()) {
      checkRank(source);
    }
  }

  private void checkRank(int rank) {
    if (rank != MPI.PROC_NULL) {
      Comm.checkRank(ErrorClass.RANK, rank, communicator.size());
    }
  }

  static void checkTag(int tag) {
    if (tag < 0) {
      throw new MpiFailure(ErrorClass.TAG, "the tag " + tag + " is negative");
    }
  }
}

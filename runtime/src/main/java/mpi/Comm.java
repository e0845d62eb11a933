package mpi;

import static mpi.MPI.IN_PLACE;

import dev.rankwire.runtime.attribute.Attributes;
import dev.rankwire.runtime.collective.neighbour.Neighbourhood;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CommunicatorCreation;
import dev.rankwire.runtime.membership.CommunicatorCreation.Bridge;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.buffered.BufferedSends;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import mpi.CollectiveCalls.Form;
import mpi.PointToPoint.Mode;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks, and a context that keeps their messages apart from all others.
 *
 * <p>A buffer is a primitive array, a NIO buffer or a {@link java.lang.foreign.MemorySegment}. It
 * starts at index 0, whatever its position: see {@link MPI#slice}. Its elements must be those of
 * the datatype, or bytes. It may be null where it is not significant or the count is 0.
 *
 * <p>All ranks must call a communicator's collectives in the same order, the nonblocking and the
 * {@code Init} forms included.
 */
public abstract class Comm implements Freeable, Cloneable {
  /** Asks {@link Intracomm#splitType} for the ranks that can share memory: those of one pod. */
  public static final int TYPE_SHARED = 0;

  /**
   * Asks for the ranks that are bound to one instance of the info's {@code mpi_hw_resource_type}: a
   * key of {@link MPI#getHwResourceInfo}.
   */
  public static final int TYPE_HW_GUIDED = 1;

  /** Asks for the widest such resource that divides the ranks, whose name the info then gets. */
  public static final int TYPE_HW_UNGUIDED = 2;

  /** As {@link #TYPE_HW_GUIDED}, or for the ranks of the info's {@code mpi_pset_name}. */
  public static final int TYPE_RESOURCE_GUIDED = 3;

  private static final KeyvalCalls<Comm> KEYS = new KeyvalCalls<>();

  private final LargeCounts largeCounts = new LargeCounts(this);

  /** What only a usable communicator has. */
  private record Live(
      RankState state, Membership membership, PointToPoint messages, CollectiveCalls collectives) {
    /** For a call that reports what the rank has heard, and may be all that a loop calls. */
    RankState polled() {
      state.progress.pollOrYield();
      return state;
    }
  }

  private final Attributes<Comm> attributes = KEYS.newAttributes();
  private @Nullable Live live;

  /** Outlasts {@link #free}, for the requests that are still active. */
  private @Nullable RankState state;

  private @Nullable Session session;

  /** Null until a buffer is attached. */
  private @Nullable BufferedSends buffered;

  private volatile Errhandler errhandler = Errhandler.FATAL;
  private volatile Map<String, String> hints = Map.of();
  private volatile String name = "";
  private @Nullable Request creation;

  Comm() {}

  /** The caller's rank, in the local group of an intercommunicator. */
  public final int getRank() throws MPIException {
    return membership().communicator().rank();
  }

  /** The number of ranks, in the local group of an intercommunicator. */
  public final int getSize() throws MPIException {
    return membership().localSize();
  }

  /** The ranks, or the local group of an intercommunicator. */
  public final Group getGroup() throws MPIException {
    return groupOf(membership().localPeers());
  }

  /** Whether it connects two groups. */
  public final boolean isInter() throws MPIException {
    return membership().isInter();
  }

  /**
   * Whether this is the null communicator: one that was freed, or the result for a rank that is not
   * in a new communicator.
   */
  public final boolean isNull() {
    return live == null && creation == null;
  }

  /**
   * {@link MPI#IDENT} for the same one, {@link MPI#CONGRUENT} for the same ranks, and else as
   * {@link Group#compare}.
   */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    int local = Group.compare(given(comm1).getGroup(), given(comm2).getGroup());
    if (comm1 == comm2) {
      return MPI.IDENT;
    } else if (comm1.isInter() != comm2.isInter()) {
      return MPI.UNEQUAL;
    }
    int remote = Group.compare(comm1.remoteGroup(), comm2.remoteGroup());
    return Math.max(MPI.CONGRUENT, Math.max(local, remote));
  }

  /** The same as {@link #dup}. */
  @Override
  public Comm clone() {
    return dup();
  }

  /** The same ranks, topology, hints and attributes in a new context. Collective. */
  public Comm dup() throws MPIException {
    Comm copy = startDuplicate();
    copy.getRequest().waitFor();
    return copy;
  }

  /** Starts a {@link #dup}. The copy is usable once its {@link #getRequest} has finished. */
  public Comm iDup() throws MPIException {
    return startDuplicate();
  }

  /** A {@link #dup} with other hints. */
  public Comm dupWithInfo(Info info) throws MPIException {
    Comm copy = iDupWithInfo(info);
    copy.getRequest().waitFor();
    return copy;
  }

  /** Starts a {@link #dupWithInfo}, as {@link #iDup} does. */
  public Comm iDupWithInfo(Info info) throws MPIException {
    Map<String, String> given = call(() -> Info.hints(info));
    Comm copy = startDuplicate();
    copy.hints = given;
    return copy;
  }

  /**
   * The request of the {@link #iDup} that made this communicator, or else {@link MPI#REQUEST_NULL}.
   */
  public final Request getRequest() {
    return creation == null ? MPI.REQUEST_NULL : creation;
  }

  /**
   * An intercommunicator between {@code localComm} and another group, whose leaders communicate on
   * this communicator with {@code tag}. Collective over both groups.
   */
  public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    Membership group = given(localComm).membership();
    return localComm.derive(
        new Intercomm(),
        creator -> {
          if (group.isInter()) {
            throw new MpiFailure(ErrorClass.COMM, "the local communicator is an intercommunicator");
          }
          checkRank(ErrorClass.RANK, localLeader, group.localSize());
          PointToPoint.checkTag(tag);
          Bridge bridge = null;
          if (localComm.getRank() == localLeader) {
            checkRank(ErrorClass.RANK, remoteLeader, membership().communicator().size());
            bridge = new Bridge(membership().communicator(), remoteLeader, tag);
          }
          return creator.connect(group, localLeader, bridge);
        });
  }

  @Override
  public final void free() throws MPIException {
    Live freed = live();
    if (this == freed.state().world || this == freed.state().self) {
      throw fail(new MpiFailure(ErrorClass.COMM, "a predefined communicator cannot be freed"));
    }
    deleteAttributes();
    run(this::end);
  }

  /**
   * Waits until every rank has called it, and frees the communicator. Process groups that share no
   * communicator any more can finalize without each other.
   */
  public final void disconnect() throws MPIException {
    if (membership().spansGroups()) {
      deleteAttributes();
      run(() -> state().dynamic.disconnects.complete(membership()));
    } else {
      barrier();
    }
    free();
  }

  /** Adds hints. They are kept and copied, and none changes the library's behaviour. */
  public final void setInfo(Info info) throws MPIException {
    live();
    run(() -> addHints(info));
  }

  /** A copy of the hints, and {@code mpi_memory_alloc_kinds}. */
  public final Info getInfo() throws MPIException {
    live();
    return Info.inForce(hints);
  }

  /**
   * Names the communicator, on this rank. A name is cut to fewer than {@link MPI#MAX_OBJECT_NAME}
   * characters.
   */
  public final void setName(String name) throws MPIException {
    live();
    this.name = call(() -> MPI.objectName(name));
  }

  /** The name, which is empty if none was set. */
  public final String getName() throws MPIException {
    live();
    return name;
  }

  /** {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
  public final int getTopology() throws MPIException {
    live();
    return topologyKind();
  }

  /** A key for attributes that {@link #dup} copies. */
  public static int createKeyval() throws MPIException {
    return createKeyval(new AttributeCallbacks<>() {});
  }

  /**
   * A key for attributes with callbacks. Those of {@link MPI#COMM_SELF} are deleted first thing in
   * Finalize.
   */
  public static int createKeyval(AttributeCallbacks<Comm> callbacks) throws MPIException {
    return KEYS.create(callbacks);
  }

  /** Frees a key. Attributes that already have it stay. */
  public static void freeKeyval(int keyval) throws MPIException {
    KEYS.free(keyval);
  }

  /** Caches a value on this communicator. */
  public final void setAttr(int keyval, Object value) throws MPIException {
    live();
    run(() -> attributes.set(this, keyval, value));
  }

  /**
   * The cached value, or null if there is none. A predefined key, like {@link MPI#TAG_UB}, gives an
   * Integer.
   */
  public final @Nullable Object getAttr(int keyval) throws MPIException {
    RankState current = live().state();
    try {
      return switch (keyval) {
        case MPI.TAG_UB -> Integer.MAX_VALUE;
        case MPI.HOST -> MPI.PROC_NULL;
        case MPI.IO -> MPI.ANY_SOURCE;
        case MPI.WTIME_IS_GLOBAL -> 0;
        case MPI.APPNUM -> current.rank().bootstrap().appNumber();
        case MPI.LASTUSEDCODE -> MPIException.CODES.lastUsed();
        case MPI.UNIVERSE_SIZE -> current.rank().bootstrap().universeSize();
        default -> attributes.get(keyval);
      };
    } catch (MpiFailure e) {
      throw fail(e);
    }
  }

  /** Removes a cached value. */
  public final void deleteAttr(int keyval) throws MPIException {
    live();
    run(() -> attributes.delete(this, keyval));
  }

  /**
   * Makes every operation on this communicator that has not matched fail with {@link
   * MPI#ERR_REVOKED}, on all ranks, now and later. Only {@link #agree}, {@link #shrink} and local
   * calls still work. One rank's call is enough, and it does not wait.
   */
  public final void revoke() throws MPIException {
    Live current = live();
    run(() -> current.state().recovery.revoke(current.membership()));
  }

  /** Whether this rank has revoked the communicator, or has heard that another did. */
  public final boolean isRevoked() throws MPIException {
    Live current = live();
    return call(() -> current.polled().messenger.isRevoked(current.membership().communicator()));
  }

  /**
   * A communicator of the ranks that are alive, in their old order and with no topology. It is
   * collective over the surviving ranks, and succeeds even if more of them fail. The result is the
   * null communicator if a whole remote group has failed.
   */
  public Comm shrink() throws MPIException {
    return shrinkInto(isInter() ? new Intercomm() : new Intracomm());
  }

  /**
   * The bitwise AND of the surviving ranks' flags, or in an intercommunicator of the remote
   * group's. It is collective over the surviving ranks. All get the same outcome, which is {@link
   * MPI#ERR_PROC_FAILED} if a rank has failed and some rank has not acknowledged the failure.
   */
  public final int agree(int flag) throws MPIException {
    int[] result = {flag};
    iAgree(result).waitFor();
    return result[0];
  }

  /**
   * Starts an {@link #agree} on {@code flag[0]}. The result replaces it, even if the request fails
   * with {@link MPI#ERR_PROC_FAILED}.
   */
  public final Request iAgree(int[] flag) throws MPIException {
    Live current = live();
    return call(
        () -> {
          if (flag == null || flag.length == 0) {
            throw new MpiFailure(ErrorClass.ARG, "the flag must be an array with one element");
          }
          RankState owner = current.state();
          return owner.started(
              this, owner.recovery.agree(current.membership(), flag[0], all -> flag[0] = all));
        });
  }

  /** The ranks that this one knows to have failed: in an intercommunicator, of both groups. */
  public final Group getFailed() throws MPIException {
    Live current = live();
    return groupOf(call(() -> current.polled().recovery.failed(current.membership())));
  }

  /**
   * Acknowledges the failures that this rank knows of. They then cause no error in its receives
   * from {@link MPI#ANY_SOURCE}, nor in {@link #agree} once every rank has acknowledged them.
   */
  public final void failureAck() throws MPIException {
    Live current = live();
    run(() -> current.polled().recovery.acknowledge(current.membership()));
  }

  /** The ranks whose failure {@link #failureAck} has acknowledged. */
  public final Group failureGetAcked() throws MPIException {
    Live current = live();
    return groupOf(call(() -> current.state().recovery.acknowledged(current.membership())));
  }

  /** Ends the whole job, with {@code errorcode} as its exit status. */
  public final void abort(int errorcode) throws MPIException {
    state().abort(errorcode, "called abort with code " + errorcode);
  }

  /** Sets the error handler. New communicators inherit it. */
  public final void setErrhandler(Errhandler errhandler) throws MPIException {
    // mpi4py sets one as soon as iDup has returned.
    if (creation == null) {
      live();
    }
    if (errhandler == null) {
      throw fail(new MpiFailure(ErrorClass.ARG, "the error handler is null"));
    } else if (!errhandler.suitsCommunicators()) {
      throw fail(
          new MpiFailure(
              ErrorClass.ARG, "the error handler is one for files, windows or sessions"));
    }
    this.errhandler = errhandler;
  }

  /** The error handler. */
  public final Errhandler getErrhandler() throws MPIException {
    live();
    return errhandler;
  }

  /** Calls the error handler with an error code, and returns if the handler returns. */
  public final void callErrhandler(int errorCode) throws MPIException {
    errhandler.handle(this, live().state(), Errhandler.errorOf(errorCode));
  }

  /** Sends a message, and returns once the buffer may be reused. */
  public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    send(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts. */
  public final void send(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    messages().send(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /** Starts a {@link #send}. */
  public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSend(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return messages().startSend(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /** Prepares a persistent {@link #send}. */
  public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sendInit(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Prequest sendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return messages().sendInit(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /** Sends a message, and returns once a receive has matched it. */
  public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    sSend(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts. */
  public final void sSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    messages().send(Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Starts a {@link #sSend}. */
  public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return isSend(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request isSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return messages().startSend(Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Prepares a persistent {@link #sSend}. */
  public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sSendInit(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Prequest sSendInit(
      @Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
    return messages().sendInit(Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Sends a copy of a message without waiting, within the limit of {@link MPI#attachBuffer}. */
  public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    bSend(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts. */
  public final void bSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    messages().send(Mode.BUFFERED, buf, count, type, dest, tag);
  }

  /** Starts a {@link #bSend}. */
  public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return ibSend(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request ibSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return messages().startSend(Mode.BUFFERED, buf, count, type, dest, tag);
  }

  /** Prepares a persistent {@link #bSend}. */
  public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return bSendInit(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Prequest bSendInit(
      @Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
    return messages().sendInit(Mode.BUFFERED, buf, count, type, dest, tag);
  }

  /** Sends a message whose receive is already posted. */
  public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    rSend(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts. */
  public final void rSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    messages().send(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /** Starts a {@link #rSend}. */
  public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return irSend(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request irSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return messages().startSend(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /** Prepares a persistent {@link #rSend}. */
  public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return rSendInit(buf, (long) count, type, dest, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Prequest rSendInit(
      @Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
    return messages().sendInit(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /**
   * Receives a message of at most {@code count} items. A longer one is {@link MPI#ERR_TRUNCATE}.
   */
  public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return recv(buf, (long) count, type, source, tag);
  }

  /** The same, with {@code long} counts. */
  public final Status recv(@Nullable Object buf, long count, Datatype type, int source, int tag)
      throws MPIException {
    return messages().receive(buf, count, type, source, tag).toStatus();
  }

  /** Starts a {@link #recv}. */
  public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return iRecv(buf, (long) count, type, source, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iRecv(@Nullable Object buf, long count, Datatype type, int source, int tag)
      throws MPIException {
    return messages().startReceive(buf, count, type, source, tag);
  }

  /** Prepares a persistent {@link #recv}. */
  public final Prequest recvInit(
      @Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
    return recvInit(buf, (long) count, type, source, tag);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Prequest recvInit(
      @Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
    return messages().receiveInit(buf, count, type, source, tag);
  }

  /** Sends and receives at once, so that a ring of ranks cannot deadlock. */
  public final Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return sendRecv(
        sendbuf,
        (long) sendcount,
        sendtype,
        dest,
        sendtag,
        recvbuf,
        recvcount,
        recvtype,
        source,
        recvtag);
  }

  /** The same, with {@code long} counts. */
  public final Status sendRecv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return messages()
        .sendReceive(
            sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source,
            recvtag)
        .toStatus();
  }

  /** Sends what the buffer holds, and replaces it with what is received. */
  public final Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return sendRecvReplace(buf, (long) count, type, dest, sendtag, source, recvtag);
  }

  /** The same, with {@code long} counts. */
  public final Status sendRecvReplace(
      @Nullable Object buf,
      long count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
  }

  /** Starts a {@link #sendRecv}. The request has the receive's status, and cannot be cancelled. */
  public final Request iSendRecv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return messages()
        .startSendReceive(
            sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source,
            recvtag);
  }

  /** Starts a {@link #sendRecvReplace}. */
  public final Request iSendRecvReplace(
      @Nullable Object buf,
      long count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return iSendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
  }

  /**
   * Prepares a partitioned send, with {@code count} items in each partition. Once it is started,
   * each partition waits for {@link Prequest#pReady}. It matches only a {@link #pRecvInit}, in the
   * order in which the two sides make these calls.
   */
  public final Prequest pSendInit(
      @Nullable Object buf, int partitions, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return messages().partitionedSendInit(buf, partitions, count, type, dest, tag);
  }

  /**
   * Prepares a partitioned receive, whose partitions need not be the sender's: see {@link
   * Prequest#pArrived}. It takes no wildcards.
   */
  public final Prequest pRecvInit(
      @Nullable Object buf, int partitions, long count, Datatype type, int source, int tag)
      throws MPIException {
    return messages().partitionedReceiveInit(buf, partitions, count, type, source, tag);
  }

  /**
   * As {@link MPI#attachBuffer(byte[])}, for this communicator alone, whose buffered sends then use
   * no other buffer. Freeing the communicator detaches it.
   */
  public final void attachBuffer(byte[] buffer) throws MPIException {
    live();
    run(() -> ownBuffer().attach(buffer));
  }

  /** The same, with only the buffer's size. */
  public final void attachBuffer(long bytes) throws MPIException {
    live();
    run(() -> ownBuffer().attach(bytes));
  }

  /** As {@link MPI#detachBuffer}, for this communicator's buffer. */
  public final byte @Nullable [] detachBuffer() throws MPIException {
    live();
    return call(() -> Optional.ofNullable(ownBuffer().detach())).orElse(null);
  }

  /** Waits until the sends in this communicator's buffer have left. It stays attached. */
  public final void flushBuffer() throws MPIException {
    iFlushBuffer().waitFor();
  }

  /** Starts a {@link #flushBuffer}, which does not wait for later sends. */
  public final Request iFlushBuffer() throws MPIException {
    RankState owner = live().state();
    return call(() -> owner.started(this, ownBuffer().flush()));
  }

  /** Waits for a matching message, and describes it without receiving it. */
  public final Status probe(int source, int tag) throws MPIException {
    return Objects.requireNonNull(messages().probe(source, tag, true, null)).toStatus();
  }

  /** Describes a matching message if there is one, and otherwise returns null. */
  public final @Nullable Status iProbe(int source, int tag) throws MPIException {
    return Envelope.statusOf(messages().probe(source, tag, false, null));
  }

  /**
   * Packs items at {@code position}, to be sent as {@link MPI#PACKED}. Returns the position after
   * them.
   */
  public final int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    return (int) pack(inbuf, (long) incount, type, outbuf, position);
  }

  /** The same, with {@code long} counts. It packs into any buffer of bytes. */
  public final long pack(Object inbuf, long incount, Datatype type, Object outbuf, long position)
      throws MPIException {
    live();
    return call(() -> PackCalls.pack(inbuf, incount, type, outbuf, position));
  }

  /** Unpacks items from {@code position}, and returns the position after them. */
  public final int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
      throws MPIException {
    return (int) unpack(inbuf, (long) position, outbuf, outcount, type);
  }

  /** The same, with {@code long} counts. It unpacks from any buffer of bytes. */
  public final long unpack(Object inbuf, long position, Object outbuf, long outcount, Datatype type)
      throws MPIException {
    live();
    return call(() -> PackCalls.unpack(inbuf, position, outbuf, outcount, type));
  }

  /** The bytes that {@link #pack} writes, or {@link MPI#UNDEFINED} beyond an int. */
  public final int packSize(int incount, Datatype type) throws MPIException {
    return MPI.narrowed(packSize((long) incount, type));
  }

  /** The same, with {@code long} counts. */
  public final long packSize(long incount, Datatype type) throws MPIException {
    live();
    return call(() -> Datatype.mapOf(type).packedSize(incount));
  }

  /** Returns once every rank has called it. */
  public final void barrier() throws MPIException {
    collectives().barrier(Form.BLOCKING);
  }

  /** Starts {@link #barrier}. */
  public final Request iBarrier() throws MPIException {
    return collectives().barrier(Form.NONBLOCKING);
  }

  /** Prepares a persistent {@link #barrier}. */
  public final Prequest barrierInit() throws MPIException {
    return (Prequest) collectives().barrier(Form.PERSISTENT);
  }

  /** Copies the root's items to every rank. */
  public final void bcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    bcast(buf, (long) count, type, root);
  }

  /** The same, with {@code long} counts. */
  public final void bcast(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    collectives().bcast(Form.BLOCKING, buf, count, type, root);
  }

  /** Starts {@link #bcast} with the same arguments. */
  public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iBcast(buf, (long) count, type, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iBcast(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return collectives().bcast(Form.NONBLOCKING, buf, count, type, root);
  }

  /** Prepares a persistent {@link #bcast} with the same arguments. */
  public final Prequest bcastInit(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return (Prequest) collectives().bcast(Form.PERSISTENT, buf, count, type, root);
  }

  /** Collects a block from each rank at the root, in order of rank. */
  public final void gather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    gather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts. */
  public final void gather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    collectives()
        .gather(Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Starts {@link #gather} with the same arguments. */
  public final Request iGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return collectives()
        .gather(Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Prepares a persistent {@link #gather} with the same arguments. */
  public final Prequest gatherInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .gather(
                Form.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Gathers in place: the root's buffer already has its own block, and the others' hold theirs. */
  public final void gather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    gather(buf, (long) count, type, root);
  }

  /** The same, with {@code long} counts. */
  public final void gather(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    collectives().gather(Form.BLOCKING, inPlaceAt(root, buf), count, type, buf, count, type, root);
  }

  /** Starts {@link #gather} with the same arguments. */
  public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iGather(buf, (long) count, type, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iGather(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return collectives()
        .gather(Form.NONBLOCKING, inPlaceAt(root, buf), count, type, buf, count, type, root);
  }

  /** Prepares a persistent {@link #gather} with the same arguments. */
  public final Prequest gatherInit(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .gather(Form.PERSISTENT, inPlaceAt(root, buf), count, type, buf, count, type, root);
  }

  /** Collects blocks of any lengths at the root. Displacements count items. */
  public final void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    gatherv(sendbuf, (long) sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root);
  }

  /** The same, with {@code long} counts. */
  public final void gatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    collectives()
        .gatherv(
            Form.BLOCKING,
            sendbuf,
            sendcount,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype,
            root);
  }

  /** Starts {@link #gatherv} with the same arguments. */
  public final Request iGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGatherv(
        sendbuf, (long) sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    return collectives()
        .gatherv(
            Form.NONBLOCKING,
            sendbuf,
            sendcount,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype,
            root);
  }

  /** Prepares a persistent {@link #gatherv} with the same arguments. */
  public final Prequest gathervInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .gatherv(
                Form.PERSISTENT,
                sendbuf,
                sendcount,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype,
                root);
  }

  /** The root's call to gather in place. */
  public final void gatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
      throws MPIException {
    collectives()
        .gatherv(
            Form.BLOCKING, IN_PLACE, 0, recvtype, recvbuf, recvcounts, rdispls, recvtype, root);
  }

  /** Starts {@link #gatherv} with the same arguments. */
  public final Request iGatherv(
      @Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
      throws MPIException {
    return iGatherv((Object) recvbuf, recvcounts, rdispls, recvtype, root);
  }

  /** The same, with any kind of buffer. */
  public final Request iGatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
      throws MPIException {
    return collectives()
        .gatherv(
            Form.NONBLOCKING, IN_PLACE, 0, recvtype, recvbuf, recvcounts, rdispls, recvtype, root);
  }

  /** Prepares a persistent {@link #gatherv} with the same arguments. */
  public final Prequest gathervInit(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .gatherv(
                Form.PERSISTENT,
                IN_PLACE,
                0,
                recvtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype,
                root);
  }

  /** The call of a rank other than the root. */
  public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    gatherv(sendbuf, (long) sendcount, sendtype, root);
  }

  /** The same, with {@code long} counts. */
  public final void gatherv(@Nullable Object sendbuf, long sendcount, Datatype sendtype, int root)
      throws MPIException {
    collectives()
        .gatherv(Form.BLOCKING, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
  }

  /** Starts {@link #gatherv} with the same arguments. */
  public final Request iGatherv(
      @Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
    return iGatherv(sendbuf, (long) sendcount, sendtype, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iGatherv(
      @Nullable Object sendbuf, long sendcount, Datatype sendtype, int root) throws MPIException {
    return collectives()
        .gatherv(Form.NONBLOCKING, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
  }

  /** Prepares a persistent {@link #gatherv} with the same arguments. */
  public final Prequest gathervInit(
      @Nullable Object sendbuf, long sendcount, Datatype sendtype, int root) throws MPIException {
    return (Prequest)
        collectives()
            .gatherv(
                Form.PERSISTENT, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
  }

  /** Sends block i of the root's buffer to rank i. */
  public final void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    scatter(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts. */
  public final void scatter(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    collectives()
        .scatter(Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Starts {@link #scatter} with the same arguments. */
  public final Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatter(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iScatter(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return collectives()
        .scatter(
            Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Prepares a persistent {@link #scatter} with the same arguments. */
  public final Prequest scatterInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .scatter(
                Form.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Scatters in place: the root's block stays where it is, and the others receive theirs. */
  public final void scatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    scatter(buf, (long) count, type, root);
  }

  /** The same, with {@code long} counts. */
  public final void scatter(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    collectives().scatter(Form.BLOCKING, buf, count, type, inPlaceAt(root, buf), count, type, root);
  }

  /** Starts {@link #scatter} with the same arguments. */
  public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatter(buf, (long) count, type, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iScatter(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return collectives()
        .scatter(Form.NONBLOCKING, buf, count, type, inPlaceAt(root, buf), count, type, root);
  }

  /** Prepares a persistent {@link #scatter} with the same arguments. */
  public final Prequest scatterInit(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .scatter(Form.PERSISTENT, buf, count, type, inPlaceAt(root, buf), count, type, root);
  }

  /** Scatters blocks of any lengths. Displacements count items. */
  public final void scatterv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    scatterv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, (long) recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts. */
  public final void scatterv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    collectives()
        .scatterv(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcount,
            recvtype,
            root);
  }

  /** Starts {@link #scatterv} with the same arguments. */
  public final Request iScatterv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatterv(
        sendbuf, sendcounts, sdispls, sendtype, recvbuf, (long) recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iScatterv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return collectives()
        .scatterv(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcount,
            recvtype,
            root);
  }

  /** Prepares a persistent {@link #scatterv} with the same arguments. */
  public final Prequest scattervInit(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .scatterv(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                recvtype,
                root);
  }

  /** The root's call to scatter in place. */
  public final void scatterv(
      @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
      throws MPIException {
    collectives()
        .scatterv(
            Form.BLOCKING, sendbuf, sendcounts, sdispls, sendtype, IN_PLACE, 0, sendtype, root);
  }

  /** Starts {@link #scatterv} with the same arguments. */
  public final Request iScatterv(
      @Nullable Buffer sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
      throws MPIException {
    return iScatterv((Object) sendbuf, sendcounts, sdispls, sendtype, root);
  }

  /** The same, with any kind of buffer. */
  public final Request iScatterv(
      @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
      throws MPIException {
    return collectives()
        .scatterv(
            Form.NONBLOCKING, sendbuf, sendcounts, sdispls, sendtype, IN_PLACE, 0, sendtype, root);
  }

  /** Prepares a persistent {@link #scatterv} with the same arguments. */
  public final Prequest scattervInit(
      @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
      throws MPIException {
    return (Prequest)
        collectives()
            .scatterv(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                IN_PLACE,
                0,
                sendtype,
                root);
  }

  /** The call of a rank other than the root. */
  public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    scatterv(recvbuf, (long) recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts. */
  public final void scatterv(@Nullable Object recvbuf, long recvcount, Datatype recvtype, int root)
      throws MPIException {
    collectives()
        .scatterv(Form.BLOCKING, null, null, null, recvtype, recvbuf, recvcount, recvtype, root);
  }

  /** Starts {@link #scatterv} with the same arguments. */
  public final Request iScatterv(
      @Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
    return iScatterv(recvbuf, (long) recvcount, recvtype, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iScatterv(
      @Nullable Object recvbuf, long recvcount, Datatype recvtype, int root) throws MPIException {
    return collectives()
        .scatterv(Form.NONBLOCKING, null, null, null, recvtype, recvbuf, recvcount, recvtype, root);
  }

  /** Prepares a persistent {@link #scatterv} with the same arguments. */
  public final Prequest scattervInit(
      @Nullable Object recvbuf, long recvcount, Datatype recvtype, int root) throws MPIException {
    return (Prequest)
        collectives()
            .scatterv(
                Form.PERSISTENT, null, null, null, recvtype, recvbuf, recvcount, recvtype, root);
  }

  /** Collects a block from each rank at every rank. */
  public final void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    allGather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts. */
  public final void allGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .allGather(Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts {@link #allGather} with the same arguments. */
  public final Request iAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllGather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iAllGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .allGather(Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Prepares a persistent {@link #allGather} with the same arguments. */
  public final Prequest allGatherInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .allGather(Form.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Gathers in place: each rank's buffer already has its own block. */
  public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    allGather(buf, (long) count, type);
  }

  /** The same, with {@code long} counts. */
  public final void allGather(@Nullable Object buf, long count, Datatype type) throws MPIException {
    collectives().allGather(Form.BLOCKING, IN_PLACE, count, type, buf, count, type);
  }

  /** Starts {@link #allGather} with the same arguments. */
  public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iAllGather(buf, (long) count, type);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iAllGather(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return collectives().allGather(Form.NONBLOCKING, IN_PLACE, count, type, buf, count, type);
  }

  /** Prepares a persistent {@link #allGather} with the same arguments. */
  public final Prequest allGatherInit(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return (Prequest)
        collectives().allGather(Form.PERSISTENT, IN_PLACE, count, type, buf, count, type);
  }

  /** Collects blocks of any lengths at every rank. Displacements count items. */
  public final void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    allGatherv(sendbuf, (long) sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, with {@code long} counts. */
  public final void allGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .allGatherv(
            Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** Starts {@link #allGatherv} with the same arguments. */
  public final Request iAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iAllGatherv(sendbuf, (long) sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iAllGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .allGatherv(
            Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** Prepares a persistent {@link #allGatherv} with the same arguments. */
  public final Prequest allGathervInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .allGatherv(
                Form.PERSISTENT,
                sendbuf,
                sendcount,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** Gathers in place: each rank's buffer already has its own block. */
  public final void allGatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
      throws MPIException {
    collectives()
        .allGatherv(Form.BLOCKING, IN_PLACE, 0, recvtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** Starts {@link #allGatherv} with the same arguments. */
  public final Request iAllGatherv(
      @Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
      throws MPIException {
    return iAllGatherv((Object) recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, with any kind of buffer. */
  public final Request iAllGatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
      throws MPIException {
    return collectives()
        .allGatherv(
            Form.NONBLOCKING, IN_PLACE, 0, recvtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** Prepares a persistent {@link #allGatherv} with the same arguments. */
  public final Prequest allGathervInit(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .allGatherv(
                Form.PERSISTENT, IN_PLACE, 0, recvtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** Sends block i to rank i, and receives block i from it. */
  public final void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    allToAll(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts. */
  public final void allToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .allToAll(Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts {@link #allToAll} with the same arguments. */
  public final Request iAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllToAll(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iAllToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .allToAll(Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Prepares a persistent {@link #allToAll} with the same arguments. */
  public final Prequest allToAllInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .allToAll(Form.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Exchanges blocks in place. */
  public final void allToAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    collectives().allToAll(Form.BLOCKING, IN_PLACE, count, type, buf, count, type);
  }

  /** Starts {@link #allToAll} with the same arguments. */
  public final Request iAllToAll(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return collectives().allToAll(Form.NONBLOCKING, IN_PLACE, count, type, buf, count, type);
  }

  /** Prepares a persistent {@link #allToAll} with the same arguments. */
  public final Prequest allToAllInit(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return (Prequest)
        collectives().allToAll(Form.PERSISTENT, IN_PLACE, count, type, buf, count, type);
  }

  /** Exchanges blocks of any lengths. Displacements count items. */
  public final void allToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .allToAllv(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** Starts {@link #allToAllv} with the same arguments. */
  public final Request iAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iAllToAllv(
        (Object) sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, with any kind of buffer. */
  public final Request iAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .allToAllv(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** Prepares a persistent {@link #allToAllv} with the same arguments. */
  public final Prequest allToAllvInit(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .allToAllv(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** Exchanges blocks of any lengths in place. */
  public final void allToAllv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
      throws MPIException {
    collectives()
        .allToAllv(
            Form.BLOCKING,
            IN_PLACE,
            recvcounts,
            rdispls,
            recvtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** Starts {@link #allToAllv} with the same arguments. */
  public final Request iAllToAllv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
      throws MPIException {
    return collectives()
        .allToAllv(
            Form.NONBLOCKING,
            IN_PLACE,
            recvcounts,
            rdispls,
            recvtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** Prepares a persistent {@link #allToAllv} with the same arguments. */
  public final Prequest allToAllvInit(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .allToAllv(
                Form.PERSISTENT,
                IN_PLACE,
                recvcounts,
                rdispls,
                recvtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** Exchanges blocks that each have their own datatype. Displacements count bytes. */
  public final void allToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    allToAllw(
        (Object) sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
  }

  /** The same, with any kind of buffer. */
  public final void allToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    collectives()
        .allToAllw(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** Starts {@link #allToAllw} with the same arguments. */
  public final Request iAllToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return iAllToAllw(
        (Object) sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
  }

  /** The same, with any kind of buffer. */
  public final Request iAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return collectives()
        .allToAllw(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** Prepares a persistent {@link #allToAllw} with the same arguments. */
  public final Prequest allToAllwInit(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return (Prequest)
        collectives()
            .allToAllw(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtypes,
                recvbuf,
                recvcounts,
                rdispls,
                recvtypes);
  }

  /** Exchanges blocks of any datatypes in place. */
  public final void allToAllw(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype[] recvtypes)
      throws MPIException {
    collectives()
        .allToAllw(
            Form.BLOCKING,
            IN_PLACE,
            recvcounts,
            rdispls,
            recvtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** Starts {@link #allToAllw} with the same arguments. */
  public final Request iAllToAllw(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype[] recvtypes)
      throws MPIException {
    return collectives()
        .allToAllw(
            Form.NONBLOCKING,
            IN_PLACE,
            recvcounts,
            rdispls,
            recvtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** Prepares a persistent {@link #allToAllw} with the same arguments. */
  public final Prequest allToAllwInit(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype[] recvtypes)
      throws MPIException {
    return (Prequest)
        collectives()
            .allToAllw(
                Form.PERSISTENT,
                IN_PLACE,
                recvcounts,
                rdispls,
                recvtypes,
                recvbuf,
                recvcounts,
                rdispls,
                recvtypes);
  }

  /** Combines the ranks' vectors item by item, at the root. */
  public final void reduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    reduce(sendbuf, recvbuf, (long) count, type, op, root);
  }

  /** The same, with {@code long} counts. */
  public final void reduce(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op,
      int root)
      throws MPIException {
    collectives().reduce(Form.BLOCKING, sendbuf, recvbuf, count, type, op, root);
  }

  /** Starts {@link #reduce} with the same arguments. */
  public final Request iReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce(sendbuf, recvbuf, (long) count, type, op, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iReduce(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op,
      int root)
      throws MPIException {
    return collectives().reduce(Form.NONBLOCKING, sendbuf, recvbuf, count, type, op, root);
  }

  /** Prepares a persistent {@link #reduce} with the same arguments. */
  public final Prequest reduceInit(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op,
      int root)
      throws MPIException {
    return (Prequest)
        collectives().reduce(Form.PERSISTENT, sendbuf, recvbuf, count, type, op, root);
  }

  /** Reduces in place: the result replaces the root's vector. */
  public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    reduce(buf, (long) count, type, op, root);
  }

  /** The same, with {@code long} counts. */
  public final void reduce(@Nullable Object buf, long count, Datatype type, Op op, int root)
      throws MPIException {
    collectives().reduce(Form.BLOCKING, buf, buf, count, type, op, root);
  }

  /** Starts {@link #reduce} with the same arguments. */
  public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce(buf, (long) count, type, op, root);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iReduce(@Nullable Object buf, long count, Datatype type, Op op, int root)
      throws MPIException {
    return collectives().reduce(Form.NONBLOCKING, buf, buf, count, type, op, root);
  }

  /** Prepares a persistent {@link #reduce} with the same arguments. */
  public final Prequest reduceInit(@Nullable Object buf, long count, Datatype type, Op op, int root)
      throws MPIException {
    return (Prequest) collectives().reduce(Form.PERSISTENT, buf, buf, count, type, op, root);
  }

  /** Combines the ranks' vectors item by item. Every rank gets the same bits. */
  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    allReduce(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().allReduce(Form.BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts {@link #allReduce} with the same arguments. */
  public final Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iAllReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().allReduce(Form.NONBLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Prepares a persistent {@link #allReduce} with the same arguments. */
  public final Prequest allReduceInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return (Prequest) collectives().allReduce(Form.PERSISTENT, sendbuf, recvbuf, count, type, op);
  }

  /** Reduces in place: the result replaces each rank's vector. */
  public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    allReduce(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void allReduce(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().allReduce(Form.BLOCKING, buf, buf, count, type, op);
  }

  /** Starts {@link #allReduce} with the same arguments. */
  public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iAllReduce(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().allReduce(Form.NONBLOCKING, buf, buf, count, type, op);
  }

  /** Prepares a persistent {@link #allReduce} with the same arguments. */
  public final Prequest allReduceInit(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return (Prequest) collectives().allReduce(Form.PERSISTENT, buf, buf, count, type, op);
  }

  /** Reduces, and scatters the result in blocks of the given lengths. */
  public final void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    collectives().reduceScatter(Form.BLOCKING, sendbuf, recvbuf, recvcounts, type, op);
  }

  /** Starts {@link #reduceScatter} with the same arguments. */
  public final Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) sendbuf, recvbuf, recvcounts, type, op);
  }

  /** The same, with any kind of buffer. */
  public final Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return collectives().reduceScatter(Form.NONBLOCKING, sendbuf, recvbuf, recvcounts, type, op);
  }

  /** Prepares a persistent {@link #reduceScatter} with the same arguments. */
  public final Prequest reduceScatterInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return (Prequest)
        collectives().reduceScatter(Form.PERSISTENT, sendbuf, recvbuf, recvcounts, type, op);
  }

  /** Reduces and scatters in place: the rank's block replaces the start of its vector. */
  public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    collectives().reduceScatter(Form.BLOCKING, buf, buf, counts, type, op);
  }

  /** Starts {@link #reduceScatter} with the same arguments. */
  public final Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) buf, counts, type, op);
  }

  /** The same, with any kind of buffer. */
  public final Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return collectives().reduceScatter(Form.NONBLOCKING, buf, buf, counts, type, op);
  }

  /** Prepares a persistent {@link #reduceScatter} with the same arguments. */
  public final Prequest reduceScatterInit(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return (Prequest) collectives().reduceScatter(Form.PERSISTENT, buf, buf, counts, type, op);
  }

  /** Reduces, and scatters the result in blocks of {@code count} items. */
  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    reduceScatterBlock(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().reduceScatterBlock(Form.BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts {@link #reduceScatterBlock} with the same arguments. */
  public final Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iReduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().reduceScatterBlock(Form.NONBLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Prepares a persistent {@link #reduceScatterBlock} with the same arguments. */
  public final Prequest reduceScatterBlockInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return (Prequest)
        collectives().reduceScatterBlock(Form.PERSISTENT, sendbuf, recvbuf, count, type, op);
  }

  /** Reduces and scatters in place: the rank's block replaces the start of its vector. */
  public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    reduceScatterBlock(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void reduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().reduceScatterBlock(Form.BLOCKING, buf, buf, count, type, op);
  }

  /** Starts {@link #reduceScatterBlock} with the same arguments. */
  public final Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iReduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().reduceScatterBlock(Form.NONBLOCKING, buf, buf, count, type, op);
  }

  /** Prepares a persistent {@link #reduceScatterBlock} with the same arguments. */
  public final Prequest reduceScatterBlockInit(
      @Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
    return (Prequest) collectives().reduceScatterBlock(Form.PERSISTENT, buf, buf, count, type, op);
  }

  /** Sends one block to all neighbours in the topology, and receives one from each. */
  public final void neighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    neighborAllGather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts. */
  public final void neighborAllGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .neighborAllGather(
            Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts {@link #neighborAllGather} with the same arguments. */
  public final Request iNeighborAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iNeighborAllGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .neighborAllGather(
            Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Prepares a persistent {@link #neighborAllGather} with the same arguments. */
  public final Prequest neighborAllGatherInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .neighborAllGather(
                Form.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Gathers blocks of any lengths from the neighbours. Displacements count items. */
  public final void neighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    neighborAllGatherv(sendbuf, (long) sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, with {@code long} counts. */
  public final void neighborAllGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .neighborAllGatherv(
            Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** Starts {@link #neighborAllGatherv} with the same arguments. */
  public final Request iNeighborAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGatherv(
        sendbuf, (long) sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iNeighborAllGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .neighborAllGatherv(
            Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** Prepares a persistent {@link #neighborAllGatherv} with the same arguments. */
  public final Prequest neighborAllGathervInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .neighborAllGatherv(
                Form.PERSISTENT,
                sendbuf,
                sendcount,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** Sends block i to neighbour i in the topology, and receives block i from it. */
  public final void neighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    neighborAllToAll(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts. */
  public final void neighborAllToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .neighborAllToAll(
            Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts {@link #neighborAllToAll} with the same arguments. */
  public final Request iNeighborAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAll(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iNeighborAllToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .neighborAllToAll(
            Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Prepares a persistent {@link #neighborAllToAll} with the same arguments. */
  public final Prequest neighborAllToAllInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .neighborAllToAll(
                Form.PERSISTENT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Exchanges blocks of any lengths with the neighbours. Displacements count items. */
  public final void neighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    collectives()
        .neighborAllToAllv(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** Starts {@link #neighborAllToAllv} with the same arguments. */
  public final Request iNeighborAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAllv(
        (Object) sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, with any kind of buffer. */
  public final Request iNeighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collectives()
        .neighborAllToAllv(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** Prepares a persistent {@link #neighborAllToAllv} with the same arguments. */
  public final Prequest neighborAllToAllvInit(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        collectives()
            .neighborAllToAllv(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** Exchanges blocks of any datatypes with the neighbours. Displacements count bytes. */
  public final void neighborAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    collectives()
        .neighborAllToAllw(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** Starts {@link #neighborAllToAllw} with the same arguments. */
  public final Request iNeighborAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return collectives()
        .neighborAllToAllw(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** Prepares a persistent {@link #neighborAllToAllw} with the same arguments. */
  public final Prequest neighborAllToAllwInit(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return (Prequest)
        collectives()
            .neighborAllToAllw(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtypes,
                recvbuf,
                recvcounts,
                rdispls,
                recvtypes);
  }

  /** Sets each item of {@code inOutBuf} to {@code in op inOut}, without communication. */
  public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    reduceLocal(inBuf, inOutBuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public static void reduceLocal(Object inBuf, Object inOutBuf, long count, Datatype type, Op op)
      throws MPIException {
    Errhandler.guard(() -> LocalReduction.run(inBuf, inOutBuf, count, type, op));
  }

  /** The v and w collectives with counts and displacements in {@code long[]}. */
  public final LargeCounts largeCounts() {
    return largeCounts;
  }

  /**
   * Sends a record, a collection, an array, any {@link java.io.Serializable} or null, as one
   * message. If the object cannot be sent, this call fails, and so does the receive that would have
   * got it.
   */
  public final void sendObject(@Nullable Object value, int dest, int tag) throws MPIException {
    new ObjectMessages(this)
        .<@Nullable Object>startSend(Mode.STANDARD, false, value, dest, tag)
        .waitFor();
  }

  /** As {@link #sendObject}, and returns only once a receive has matched. */
  public final void sSendObject(@Nullable Object value, int dest, int tag) throws MPIException {
    new ObjectMessages(this)
        .<@Nullable Object>startSend(Mode.SYNCHRONOUS, false, value, dest, tag)
        .waitFor();
  }

  /** Starts {@link #sendObject} on a copy, so the object may be changed at once. */
  public final <T extends @Nullable Object> ObjectRequest<T> iSendObject(T value, int dest, int tag)
      throws MPIException {
    return new ObjectMessages(this).startSend(Mode.STANDARD, true, value, dest, tag);
  }

  /** Starts {@link #sSendObject} on a copy, so the object may be changed at once. */
  public final <T extends @Nullable Object> ObjectRequest<T> isSendObject(
      T value, int dest, int tag) throws MPIException {
    return new ObjectMessages(this).startSend(Mode.SYNCHRONOUS, true, value, dest, tag);
  }

  /**
   * Receives an object of any size, as the type that the caller uses it as. From {@link
   * MPI#PROC_NULL} it gives null. To learn the source or tag, call {@link #iRecvObject}.
   */
  @SuppressWarnings("TypeParameterUnusedInFormals") // The program names the type by its use.
  public final <T extends @Nullable Object> T recvObject(int source, int tag) throws MPIException {
    return new ObjectMessages(this).<T>receive(Object.class, source, tag);
  }

  /** Receives an object, and fails with {@link MPI#ERR_TYPE} if it is of another class. */
  public final <T> T recvObject(Class<T> type, int source, int tag) throws MPIException {
    return new ObjectMessages(this).<T>receive(type, source, tag);
  }

  /** Starts receiving an object of any size. */
  public final <T extends @Nullable Object> ObjectRequest<T> iRecvObject(int source, int tag)
      throws MPIException {
    return new ObjectMessages(this).<T>startReceive(Object.class, source, tag);
  }

  /** Starts receiving an object, which must be of this class. */
  public final <T> ObjectRequest<T> iRecvObject(Class<T> type, int source, int tag)
      throws MPIException {
    return new ObjectMessages(this).<T>startReceive(type, source, tag);
  }

  /** Sends one object and receives another, without the risk of a deadlock. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // The program names the type by its use.
  public final <T extends @Nullable Object> T sendRecvObject(
      @Nullable Object value, int dest, int sendtag, int source, int recvtag) throws MPIException {
    return new ObjectMessages(this).<T>sendReceive(value, dest, sendtag, source, recvtag);
  }

  /** The bytes that {@link #sendObject} would send. */
  public final byte[] packObject(@Nullable Object value) throws MPIException {
    return new ObjectMessages(this).pack(value);
  }

  /** The object in what {@link #packObject} returned, under the limits of a receive. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // The program names the type by its use.
  public final <T extends @Nullable Object> T unpackObject(byte[] packed) throws MPIException {
    return ObjectCalls.<T>typed(new ObjectMessages(this).unpack(packed));
  }

  /**
   * Returns a copy of the root's object, and at the root the object itself. Only the root's {@code
   * value} is used. Like every collective on objects, it fails on all ranks or on none.
   */
  public final <T extends @Nullable Object> T bcastObject(@Nullable T value, int root)
      throws MPIException {
    return ObjectCalls.<T>typed(new ObjectCalls(this).bcast(value, root));
  }

  /** Returns every rank's object at the root, in rank order, and an empty list elsewhere. */
  public final <T extends @Nullable Object> List<T> gatherObject(T value, int root)
      throws MPIException {
    return ObjectCalls.typed(new ObjectCalls(this).gather(value, root));
  }

  /** Returns this rank's object from the root's list, which has one for each rank. */
  public final <T extends @Nullable Object> T scatterObject(
      @Nullable List<? extends T> values, int root) throws MPIException {
    return ObjectCalls.<T>typed(new ObjectCalls(this).scatter(values, root));
  }

  /** Returns every rank's object, in rank order. */
  public final <T extends @Nullable Object> List<T> allGatherObject(T value) throws MPIException {
    return ObjectCalls.typed(new ObjectCalls(this).allGather(value));
  }

  /** Sends each rank its object from the list, and returns what each sent here. */
  public final <T extends @Nullable Object> List<T> allToAllObject(List<? extends T> values)
      throws MPIException {
    return ObjectCalls.typed(new ObjectCalls(this).allToAll(values));
  }

  /**
   * Combines the ranks' objects in rank order, and returns the result at the root and null
   * elsewhere. The function must be associative. Its first argument stands for the lower ranks.
   * Both are copies, which it may change and return.
   */
  public final <T extends @Nullable Object> @Nullable T reduceObject(
      T value, BinaryOperator<T> function, int root) throws MPIException {
    return ObjectCalls.<@Nullable T>typed(new ObjectCalls(this).reduce(value, function, root));
  }

  /** As {@link #reduceObject}, with the same result on every rank. */
  public final <T extends @Nullable Object> T allReduceObject(T value, BinaryOperator<T> function)
      throws MPIException {
    return ObjectCalls.<T>typed(new ObjectCalls(this).allReduce(value, function));
  }

  /** A null communicator of the same class and topology. */
  abstract Comm blank();

  int topologyKind() {
    return MPI.UNDEFINED;
  }

  Neighbourhood neighbourhood() {
    throw new MpiFailure(ErrorClass.TOPOLOGY, "the communicator has no topology");
  }

  final void belongTo(@Nullable RankState owner, @Nullable Session origin, Errhandler handler) {
    state = owner;
    session = origin;
    errhandler = handler;
  }

  /** Makes it the null communicator, once its buffered sends have left. Needs the lock. */
  final void end() {
    if (buffered != null) {
      state().freeBuffer(buffered);
      buffered = null;
    }
    RankState owner = state();
    Membership members = membership();
    // The predefined groups outlast the world, and every session.
    if (this != owner.world && members != owner.alone) {
      owner.dynamic.disconnects.start(members);
      owner.recovery.free(members);
      members.free();
    }
    if (session != null) {
      session.communicators.remove(this);
    }
    live = null;
    creation = null;
  }

  /** The communicator's buffer, or else its session's, or else the process's. Needs the lock. */
  final BufferedSends bufferInUse() {
    if (buffered != null && buffered.isAttached()) {
      return buffered;
    }
    return session == null || session.own == this
        ? state().bufferedSends()
        : session.own.bufferInUse();
  }

  private BufferedSends ownBuffer() {
    if (buffered == null) {
      buffered = state().newBuffer();
    }
    return buffered;
  }

  final @Nullable Session session() {
    return session;
  }

  final boolean hasDefaultErrhandler() {
    return errhandler == Errhandler.FATAL;
  }

  final void addHints(@Nullable Info info) {
    Map<String, String> merged = new LinkedHashMap<>(hints);
    merged.putAll(Info.hints(info));
    hints = merged;
  }

  private Group groupOf(int[] peers) {
    return new Group(peers, membership().self(), session);
  }

  final void bind(RankState owner, Membership membership) {
    state = owner;
    if (session != null) {
      session.communicators.add(this);
    }
    owner.dynamic.disconnects.add(membership);
    owner.recovery.register(membership);
    live =
        new Live(
            owner,
            membership,
            new PointToPoint(this, owner, membership.communicator()),
            new CollectiveCalls(this, owner, membership));
  }

  /** Initializes a null communicator, or leaves it null if the constructor leaves this rank out. */
  final <C extends Comm> C derive(
      C child, Function<CommunicatorCreation, @Nullable Membership> constructor) {
    RankState owner = live().state();
    adopt(child);
    run(
        () -> {
          Membership made = constructor.apply(owner.creator);
          if (made != null) {
            child.bind(owner, made);
          }
        });
    return child;
  }

  /** The constructor for {@code split}, and for all that are a special case of it. */
  final <C extends Comm> C split(C child, int color, int key) {
    return derive(
        child,
        creator -> {
          if (color < 0 && color != MPI.UNDEFINED) {
            throw new MpiFailure(
                ErrorClass.ARG, "the colour " + color + " is negative, and not UNDEFINED");
          }
          return creator.split(membership(), color, key);
        });
  }

  /** The ranks here of a group's members, all of which must have one. */
  final int[] ranksOf(Group group) {
    int[] local = membership().localPeers();
    return call(
        () -> {
          int[] ranks = Group.ranksIn(local, Group.peersOf(group));
          if (Arrays.stream(ranks).anyMatch(rank -> rank == MPI.UNDEFINED)) {
            throw new MpiFailure(
                ErrorClass.GROUP, "the group has members that the communicator lacks");
          }
          return ranks;
        });
  }

  private Comm shrinkInto(Comm child) {
    Live parent = live();
    RankState owner = parent.state();
    adopt(child);
    run(
        () ->
            owner.complete(
                owner.recovery.shrink(parent.membership(), made -> child.bind(owner, made))));
    return child;
  }

  private Comm startDuplicate() {
    Live parent = live();
    Comm copy = blank();
    adopt(copy);
    copy.hints = hints;
    run(
        () -> {
          // The exchange goes first, so that a callback that throws here leaves no other rank
          // waiting.
          copy.creation =
              new Request(
                  this,
                  parent
                      .state()
                      .creator
                      .duplicate(parent.membership(), made -> copy.bind(parent.state(), made)));
          attributes.copyTo(this, copy.attributes);
        });
    return copy;
  }

  private void adopt(Comm child) {
    child.belongTo(state, session, errhandler);
  }

  final void deleteAttributes() {
    run(() -> attributes.clear(this));
  }

  final Group remoteGroup() {
    return groupOf(membership().remotePeers());
  }

  final Membership membership() {
    return live().membership();
  }

  final PointToPoint messages() {
    return live().messages();
  }

  final CollectiveCalls collectives() {
    return live().collectives();
  }

  /** The buffer of a rooted collective's in-place form, as its smaller side. */
  private @Nullable Object inPlaceAt(int root, @Nullable Object buf) {
    return !isInter() && root == getRank() ? IN_PLACE : buf;
  }

  /** Whether calls on it work, asked without calling an error handler. */
  final boolean isUsable() {
    Live current = live;
    return current != null && !current.state().isFinished();
  }

  private Live live() {
    Live current = live;
    if (current == null || current.state().isFinished()) {
      throw unusable();
    }
    return current;
  }

  private MPIException unusable() {
    return state()
        .raise(
            new MpiFailure(
                ErrorClass.COMM,
                creation == null
                    ? "the communicator is null or was freed"
                    : "the communicator's iDup has not finished; wait for getRequest() first"));
  }

  final RankState state() {
    RankState current = state;
    if (current == null || current.isFinished()) {
      throw MPIException.of(RankState.notRunning(current));
    }
    return current;
  }

  /** Takes the rank's lock, which the caller must give back with {@link Progress#exit}. */
  final Progress enter() {
    Progress progress = state().progress;
    progress.enter();
    return progress;
  }

  /** Runs the body of a call under the rank's lock and this communicator's error handler. */
  final <T> T call(Supplier<T> body) {
    Progress progress = enter();
    try {
      return body.get();
    } catch (MpiFailure e) {
      throw fail(e);
    } finally {
      progress.exit();
    }
  }

  final void run(Runnable body) {
    call(
        () -> {
          body.run();
          return true;
        });
  }

  /** Calls the error handler, and returns what the failed call must throw. */
  final MPIException fail(MpiFailure failure) {
    return fail(MPIException.of(failure));
  }

  final @Nullable RankState stateIfRunning() {
    RankState current = state;
    return current == null || current.isFinished() ? null : current;
  }

  final MPIException fail(MPIException error) {
    RankState current = stateIfRunning();
    if (current != null) {
      errhandler.handle(this, current, error);
    }
    return error;
  }

  static Comm given(@Nullable Comm comm) {
    if (comm == null) {
      throw Errhandler.raise(ErrorClass.COMM, "the communicator is null");
    }
    return comm;
  }

  /** An argument that must be an intracommunicator, for {@code user}. */
  static Comm intra(@Nullable Comm argument, String user) {
    Comm comm = given(argument);
    if (comm.isInter()) {
      throw comm.fail(new MpiFailure(ErrorClass.COMM, user + " needs an intracommunicator"));
    }
    return comm;
  }

  static void checkRank(ErrorClass errorClass, int rank, int size) {
    if (rank < 0 || rank >= size) {
      throw new MpiFailure(
          errorClass, "there is no rank " + rank + " in a communicator of " + size);
    }
  }
}

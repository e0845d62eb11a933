package dev.rankwire.runtime.messaging;

import dev.rankwire.pmi.protocol.RankDump.Wait;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.matching.MatchBits;
import dev.rankwire.runtime.registry.MemoryBudget;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts sends and receives. Nothing here blocks or checks its arguments, and all of it needs the
 * {@code Progress} lock. A region is copied, so the caller may reuse it at once; the caller
 * releases each operation exactly once.
 */
public final class Messenger {
  /** As a source or tag of a receive or probe, matches any. Real ones are never negative. */
  public static final int ANY = MatchBits.ANY;

  public static final int WORLD_CONTEXT = 0;
  public static final int SELF_CONTEXT = 2;

  /** A communicator takes two contexts: one for the program, one for its collectives. */
  public static final int CONTEXT_STRIDE = 2;

  /** The largest digest that a collective's message can carry. */
  public static final int MAX_DIGEST = (1 << 21) - 1;

  /** The bit that a digest must have, unless it is 0, on one of the program's own messages. */
  public static final int PROGRAM_DIGEST = 1 << 20;

  private final Pool<Send> sends = new Pool<>();
  private final Pool<Receive> receives = new Pool<>();
  private final Send finishedSend = new Send(null);
  private final RendezvousTable transfers = new RendezvousTable();
  private final RevokedContexts revoked = new RevokedContexts();
  private final Bootstrap bootstrap;
  private final Peers peers;
  private final SendProtocol sendProtocol;
  private final ReceiveProtocol receiveProtocol;
  private final FrameDispatcher dispatcher;
  private final ControlMessages controlMessages;
  private final MatchQueries matchQueries;
  private final BlockAllocator blocks;
  private final PeerFailures peerFailures;
  private int lastContext = SELF_CONTEXT;

  public Messenger(Bootstrap bootstrap, Network network, Registry registry) {
    this.bootstrap = bootstrap;
    blocks = new BlockAllocator(MemoryBudget.of(registry).idleBytes());
    sendProtocol = new SendProtocol(transfers, registry);
    peers = new Peers(bootstrap.rank(), bootstrap.size(), network, sendProtocol, registry);
    Rendezvous rendezvous = new Rendezvous(transfers, sendProtocol);
    receiveProtocol =
        new ReceiveProtocol(peers, sendProtocol, rendezvous, revoked, blocks, registry);
    controlMessages = new ControlMessages(peers, sendProtocol);
    matchQueries = new MatchQueries(peers, sendProtocol, revoked);
    dispatcher =
        new FrameDispatcher(
            peers,
            receiveProtocol,
            sendProtocol,
            rendezvous,
            transfers,
            controlMessages,
            matchQueries);
    peerFailures = new PeerFailures(peers, peer -> dispatcher.abandon(peer, false));
    finishedSend.finish();
  }

  /** Where transports deliver. */
  public FrameSink sink() {
    return dispatcher;
  }

  public ControlMessages controlMessages() {
    return controlMessages;
  }

  public MatchQueries matchQueries() {
    return matchQueries;
  }

  /** The rank's native memory, for this layer and those above. */
  public BlockAllocator blocks() {
    return blocks;
  }

  public PeerFailures peerFailures() {
    return peerFailures;
  }

  /**
   * Fails every transfer that has not matched in one of this rank's contexts, now or later. A send
   * that has sent its RTS fails once its receiver has revoked too.
   */
  public void revoke(int context) {
    if (!revoked.has(context)) {
      revoked.add(context);
      receiveProtocol.sweepRevoked();
    }
  }

  public boolean isRevoked(Communicator communicator) {
    return isRevoked(communicator.context());
  }

  public boolean isRevoked(int context) {
    return revoked.has(context);
  }

  /** What a call on this communicator must fail with at once, or null. */
  public @Nullable MpiFailure revocationOf(Communicator communicator) {
    return isRevoked(communicator) ? RevokedContexts.failure() : null;
  }

  /** A context in which this rank has never received. */
  public int newContext() {
    if (lastContext > Integer.MAX_VALUE - 2 * CONTEXT_STRIDE) {
      throw new MpiFailure(ErrorClass.SYSRESOURCE, "this rank has made 2^30 communicators");
    }
    lastContext += CONTEXT_STRIDE;
    return lastContext;
  }

  /** The pod of each of these peers. */
  public int[] podsOf(int[] peerNumbers) {
    int[] pods = new int[peerNumbers.length];
    for (int i = 0; i < pods.length; i++) {
      int peer = peerNumbers[i];
      pods[i] = peers.isRemote(peer) ? peers.podOfRemote(peer) : bootstrap.podOf(peer);
    }
    return pods;
  }

  /** A send that is done once its buffer may be reused. Short ones are often done on return. */
  public Send send(Region data, Communicator communicator, int destination, int tag) {
    return send(data, communicator, destination, tag, 0);
  }

  /**
   * For a collective or an object, whose receiver gets the digest with the message. It does not
   * affect matching.
   */
  @CompilationRoot
  public Send send(Region data, Communicator communicator, int destination, int tag, int digest) {
    Peer peer = peers.get(communicator.peerOf(destination));
    communicator.countSend(data.size());
    int context = communicator.contextOf(destination);
    long matchBits = MatchBits.of(communicator.rank(), tag);
    if (peer.failure != null
        || isRevoked(communicator)
        || !peer.queued.isEmpty()
        || !sendProtocol.trySendEagerly(peer, context, matchBits, digest, data)) {
      return enqueue(newSend(peer, data, context, matchBits, digest), communicator);
    }
    return peer.link.isFlushed() ? finishedSend : awaitFlush(peer);
  }

  /** Before a nonblocking send: see {@link Link#expectMore}. */
  public boolean expectMore(Region data, Communicator communicator, int destination) {
    return linkTo(communicator, destination).expectMore(data.size());
  }

  /** Whether a send succeeded as it started, and so needs neither a wait nor a release. */
  public boolean isSentAtOnce(Send send) {
    return send == finishedSend;
  }

  /** A send that is done only once a receive has matched it. */
  public Send sendSynchronously(Region data, Communicator communicator, int destination, int tag) {
    return startSynchronous(data, communicator, destination, tag, 0);
  }

  public Send sendSynchronously(
      Region data, Communicator communicator, int destination, int tag, int digest) {
    return startSynchronous(data, communicator, destination, tag, digest);
  }

  private Send startSynchronous(
      Region data, Communicator communicator, int destination, int tag, int digest) {
    Peer peer = peers.get(communicator.peerOf(destination));
    long matchBits = MatchBits.of(communicator.rank(), tag);
    communicator.countSend(data.size());
    Send send = newSend(peer, data, communicator.contextOf(destination), matchBits, digest);
    send.synchronous = true;
    return enqueue(send, communicator);
  }

  /**
   * Sent in place of a message that this rank cannot produce because a process has failed. The
   * receive that it matches fails with that error class.
   */
  public Send sendError(Communicator communicator, int destination, int tag) {
    Peer peer = peers.get(communicator.peerOf(destination));
    long matchBits = MatchBits.of(communicator.rank(), tag);
    Send send = newSend(peer, new Region(), communicator.contextOf(destination), matchBits, 0);
    send.error = true;
    return enqueue(send, communicator);
  }

  /** A receive into {@code buffer}, which fails with {@code TRUNCATE} if the message is longer. */
  @CompilationRoot
  public Receive receive(Region buffer, Communicator communicator, int source, int tag) {
    return post(newReceive(buffer), communicator, source, tag);
  }

  /**
   * A receive that gets its buffer once it has matched. With none, it fails with {@code TRUNCATE}.
   */
  public Receive receiveAnySize(
      Receive.Allocator allocator, Communicator communicator, int source, int tag) {
    return post(newReceive(allocator), communicator, source, tag);
  }

  private Receive post(Receive receive, Communicator communicator, int source, int tag) {
    if (source == ANY) {
      receive.peer = ANY;
      receive.wildcardIn = communicator;
    } else {
      receive.peer = communicator.peerOf(source);
    }
    peers.watch(receive.peer);
    receiveProtocol.post(receive, communicator.context(), MatchBits.of(source, tag));
    return receive;
  }

  /**
   * The message that a receive would match now, or null. It is valid until the next call.
   *
   * @throws MpiFailure if there is none and the source has failed, or the context is revoked
   */
  @CompilationRoot
  public @Nullable UnexpectedMessage probe(Communicator communicator, int source, int tag) {
    UnexpectedMessage message =
        receiveProtocol.find(communicator.context(), MatchBits.of(source, tag));
    MpiFailure failure = message == null ? probeFailure(communicator, source) : null;
    if (failure != null) {
      throw failure;
    }
    return message;
  }

  /** Like {@link #probe}, but keeps the message for one call of {@link #receiveMatched}. */
  public @Nullable UnexpectedMessage matchedProbe(Communicator communicator, int source, int tag) {
    UnexpectedMessage message = probe(communicator, source, tag);
    if (message != null) {
      receiveProtocol.takeForMatchedProbe(message);
    }
    return message;
  }

  public Receive receiveMatched(Region buffer, UnexpectedMessage matched) {
    Receive receive = newReceive(buffer);
    receiveProtocol.deliverMatched(matched, receive);
    return receive;
  }

  /** As {@link #receiveAnySize}, for the message of a matched probe. */
  public Receive receiveMatchedAnySize(Receive.Allocator allocator, UnexpectedMessage matched) {
    Receive receive = newReceive(allocator);
    receiveProtocol.deliverMatched(matched, receive);
    return receive;
  }

  /**
   * Cancels a transfer if it has not matched. It finishes in either case, and then says which. A
   * send that has sent its RTS finishes when its receiver has replied.
   */
  public void cancel(Transfer transfer) {
    if (!transfer.isDone()) {
      switch (transfer) {
        case Receive receive -> receiveProtocol.cancel(receive);
        case Send send -> cancelSend(send);
      }
    }
  }

  /**
   * Asks the receiver not to read a send's buffer. It {@link Send#isExposed} until the reply comes.
   */
  public void withdrawBuffer(Send send) {
    if (send.stage == Send.Stage.QUEUED) {
      RendezvousTable.withdraw(send);
    } else if (send.awaitsReply() && send.exposure != null) {
      sendProtocol.control(peers.get(send.peer), Frames.WITHDRAW, send.id, 0);
    }
  }

  /** Why a member is known to be out of reach, or null. Asking opens no connection. */
  public @Nullable MpiFailure failureOf(Communicator communicator, int member) {
    Peer peer = peers.find(communicator.peerOf(member));
    return peer == null ? null : peer.failure;
  }

  /**
   * The link to a member. Once it has been asked for, its transport reports that member's failure.
   */
  public Link linkTo(Communicator communicator, int member) {
    return peers.get(communicator.peerOf(member)).link;
  }

  /** How many receives wait for a message. It walks every communicator's. */
  public long postedOn(Communicator communicator) {
    return receiveProtocol.postedIn(communicator.context());
  }

  /** How many messages wait for a receive. It walks every communicator's. */
  public long unexpectedOn(Communicator communicator) {
    return receiveProtocol.unexpectedIn(communicator.context());
  }

  /** Frees all of {@link #blocks}. The transports must be closed, since devices may use some. */
  public void close() {
    unfinished().forEach(Operation::releaseArenas);
    blocks.close();
  }

  /** What the unfinished transfers wait for: receives first, the newest of them first. */
  public List<Wait> pendingWaits() {
    return PendingWaits.of(unfinished());
  }

  /** The receives that are posted, and the transfers that are in a rendezvous or a queue. */
  private List<Transfer> unfinished() {
    List<Transfer> all = new ArrayList<>(receiveProtocol.posted());
    all.addAll(transfers.all());
    all.addAll(sendProtocol.waiting());
    return all;
  }

  /** Whether any send or receive is outstanding. */
  public boolean isBusy() {
    return receiveProtocol.hasPosted() || !transfers.isEmpty() || sendProtocol.hasBacklog();
  }

  /** As {@link #isBusy}, but for receives of short messages, on which senders rarely wait. */
  public boolean isAwaited() {
    return receiveProtocol.hasLongPosted() || !transfers.isEmpty() || sendProtocol.hasBacklog();
  }

  public SendProtocol sendProtocol() {
    return sendProtocol;
  }

  private void cancelSend(Send send) {
    Peer peer = peers.get(send.peer);
    if (send.stage == Send.Stage.QUEUED) {
      peer.queued.remove(send);
      transfers.close(send);
      send.finishCancelled();
    } else if (send.stage == Send.Stage.RTS_SENT) {
      send.stage = Send.Stage.CANCELLING;
      sendProtocol.control(peer, Frames.CANCEL, send.id, 0);
    }
  }

  private @Nullable MpiFailure probeFailure(Communicator communicator, int source) {
    if (isRevoked(communicator)) {
      return RevokedContexts.failure();
    } else if (source != ANY) {
      peers.watch(communicator.peerOf(source));
      return failureOf(communicator, source);
    }
    return peerFailures.stalls(communicator) ? PeerFailures.stall(ErrorClass.PROC_FAILED) : null;
  }

  private Send newSend(Peer peer, Region data, int context, long matchBits, int digest) {
    Send send = newSend(peer);
    send.digest = digest;
    send.data.set(data);
    send.context = context;
    send.matchBits = matchBits;
    send.synchronous = false;
    send.error = false;
    return send;
  }

  @CompilationRoot
  private Send enqueue(Send send, Communicator communicator) {
    Peer peer = peers.get(send.peer);
    if (isRevoked(communicator)) {
      send.finish(RevokedContexts.failure());
    } else if (peer.failure == null) {
      sendProtocol.enqueue(peer, send);
    } else {
      send.finish(peer.failure);
    }
    return send;
  }

  private Send awaitFlush(Peer peer) {
    Send send = newSend(peer);
    send.stage = Send.Stage.TRANSFERRING;
    sendProtocol.finishWhenFlushed(peer, send);
    return send;
  }

  private Send newSend(Peer peer) {
    Send send = sends.take();
    if (send == null) {
      send = new Send(sends);
    }
    send.peer = peer.number;
    return send;
  }

  private Receive newReceive(Receive.Allocator allocator) {
    Receive receive = newReceive(new Region());
    receive.allocator = allocator;
    return receive;
  }

  private Receive newReceive(Region buffer) {
    Receive receive = receives.take();
    if (receive == null) {
      receive = new Receive(receives);
    }
    receive.data.set(buffer);
    receive.matched(MatchBits.of(ANY, ANY), 0, 0, ValueOrder.NATIVE);
    return receive;
  }
}

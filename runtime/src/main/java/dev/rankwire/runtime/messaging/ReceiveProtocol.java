package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.messaging.matching.PostedReceives;
import dev.rankwire.runtime.messaging.matching.UnexpectedMessages;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's side of messaging. It matches messages with receives, keeps unexpected ones,
 * returns credit to their senders, and hands each matched RTS to {@link Rendezvous}.
 */
final class ReceiveProtocol {
  private final PostedReceives<Receive> posted = new PostedReceives<>();
  private final UnexpectedMessages<UnexpectedMessage> unexpected = new UnexpectedMessages<>();
  private final Pool<UnexpectedMessage> spareMessages = new Pool<>();

  /** Each RTS with a descriptor that a matched probe has taken, until its receive is posted. */
  private final Set<UnexpectedMessage> probedWithDescriptor = new HashSet<>();

  private final BlockAllocator blocks;
  private final RevokedContexts revoked;
  private final Peers peers;
  private final SendProtocol sendProtocol;
  private final Rendezvous rendezvous;
  private final Registry registry;

  ReceiveProtocol(
      Peers peers,
      SendProtocol sendProtocol,
      Rendezvous rendezvous,
      RevokedContexts revoked,
      BlockAllocator blocks,
      Registry registry) {
    this.revoked = revoked;
    this.blocks = blocks;
    this.peers = peers;
    this.sendProtocol = sendProtocol;
    this.rendezvous = rendezvous;
    this.registry = registry;
    registry.gauge(Counter.POSTED_QUEUE, posted::size);
    registry.gauge(Counter.UNEXPECTED_QUEUE, unexpected::size);
  }

  void post(Receive receive, int context, long matchBits) {
    UnexpectedMessage message = unexpected.find(context, matchBits);
    if (message != null) {
      unexpected.remove(message.entry);
      deliver(message, receive);
      return;
    }
    Peer peer = receive.peer == Messenger.ANY ? null : peers.find(receive.peer);
    if (peer != null && peer.failure != null) {
      receive.finish(revoked.has(context) ? RevokedContexts.failure() : peer.failure);
    } else if (revoked.has(context)) {
      receive.finish(RevokedContexts.failure());
    } else {
      long eagerLimit = peer == null ? Frames.SHORT_BYTES : peer.eagerLimit;
      posted.add(receive.entry, context, matchBits, receive.data.size() > eagerLimit);
    }
  }

  @Nullable UnexpectedMessage find(int context, long matchBits) {
    return unexpected.find(context, matchBits);
  }

  List<Receive> posted() {
    return posted.all();
  }

  boolean hasPosted() {
    return !posted.isEmpty();
  }

  /**
   * Whether receives are posted and no message is unexpected, so more frames are likely to match.
   */
  boolean isMatching() {
    return !posted.isEmpty() && unexpected.size() == 0;
  }

  boolean hasLongPosted() {
    return posted.hasLong();
  }

  long postedIn(int context) {
    return posted.sizeIn(context);
  }

  long unexpectedIn(int context) {
    return unexpected.sizeIn(context);
  }

  void takeForMatchedProbe(UnexpectedMessage message) {
    unexpected.remove(message.entry);
    if (message.sendId != UnexpectedMessage.EAGER && message.descriptor.length > 0) {
      probedWithDescriptor.add(message);
    }
  }

  void deliverMatched(UnexpectedMessage message, Receive receive) {
    probedWithDescriptor.remove(message);
    deliver(message, receive);
  }

  void cancel(Receive receive) {
    if (receive.entry.isQueued()) {
      posted.remove(receive.entry);
      receive.finishCancelled();
    }
  }

  @CompilationRoot
  void deliver(UnexpectedMessage message, Receive receive) {
    Peer peer = peers.get(message.peer);
    receive.matched(message.entry.matchBits(), message.size, message.digest, message.valueOrder);
    if (message.sendId == UnexpectedMessage.EAGER) {
      receive.data.write(0, Objects.requireNonNull(message.payload).address(), receive.wanted);
      free(message);
      receive.succeed();
      returnCredit(peer, message.size);
    } else {
      rendezvous.onMatch(peer, receive, message.sendId, message.descriptor);
    }
    spareMessages.give(message);
  }

  @CompilationRoot
  void onEager(Peer peer, long header, long matchBits, long payload, int length) {
    peer.traffic.countArrival(registry, length);
    Receive receive = posted.take(Frames.context(header), matchBits);
    if (receive == null) {
      keepEager(peer, header, matchBits, payload, length);
      return;
    }
    receive.matched(matchBits, length, Frames.id(header), Frames.order(header));
    receive.data.write(0, payload, receive.wanted);
    receive.succeed();
    returnCredit(peer, length);
  }

  void onRts(
      Peer peer,
      long header,
      long matchBits,
      int digest,
      int sendId,
      long size,
      byte[] descriptor) {
    int context = Frames.context(header);
    peer.traffic.countArrival(registry, size);
    Receive receive = posted.take(context, matchBits);
    if (receive == null && revoked.has(context)) {
      reject(peer, sendId, size);
    } else if (receive == null) {
      addUnexpected(peer, header, matchBits, digest, size, sendId).keepDescriptor(descriptor);
    } else {
      receive.matched(matchBits, size, digest, Frames.order(header));
      rendezvous.onMatch(peer, receive, sendId, descriptor);
    }
  }

  /** Drops an RTS that its sender has cancelled, unless it has been matched. */
  void onCancel(Peer peer, int sendId) {
    UnexpectedMessage message = findRts(unexpected.all(), peer, sendId);
    if (message != null) {
      unexpected.remove(message.entry);
      spareMessages.give(message);
      sendProtocol.control(peer, Frames.CANCEL_ACK, sendId, 0);
    }
  }

  /** Forgets the descriptor of an RTS. If a receive has matched it, its CTS or FIN is the reply. */
  void onWithdraw(Peer peer, int sendId) {
    UnexpectedMessage message = findRts(probedWithDescriptor, peer, sendId);
    message = message != null ? message : findRts(unexpected.all(), peer, sendId);
    if (message != null) {
      message.keepDescriptor(Rendezvous.NO_DESCRIPTOR);
      sendProtocol.control(peer, Frames.WITHDRAW_ACK, sendId, 0);
    }
  }

  private static @Nullable UnexpectedMessage findRts(
      Collection<UnexpectedMessage> all, Peer peer, int sendId) {
    for (UnexpectedMessage message : all) {
      if (message.peer == peer.number && message.sendId == sendId) {
        return message;
      }
    }
    return null;
  }

  /** Fails the receives that only this peer could have matched. */
  void abandon(Peer peer, MpiFailure failure) {
    for (Receive receive : posted.all()) {
      if (receive.peer == peer.number) {
        posted.remove(receive.entry);
        receive.finish(failure);
      }
    }
  }

  /** Fails the receives and rejects the messages that wait in revoked contexts. */
  void sweepRevoked() {
    for (Receive receive : posted.all()) {
      if (revoked.has(receive.entry.context())) {
        posted.remove(receive.entry);
        receive.finish(RevokedContexts.failure());
      }
    }
    for (UnexpectedMessage message : unexpected.all()) {
      if (revoked.has(message.entry.context())) {
        unexpected.remove(message.entry);
        if (message.sendId == UnexpectedMessage.EAGER) {
          free(message);
        }
        reject(peers.get(message.peer), message.sendId, message.size);
        spareMessages.give(message);
      }
    }
  }

  @CompilationRoot
  private void keepEager(Peer peer, long header, long matchBits, long payload, int length) {
    if (revoked.has(Frames.context(header))) {
      reject(peer, UnexpectedMessage.EAGER, length);
      return;
    }
    Block block = blocks.allocate(length);
    NativeMemory.copy(payload, block.address(), length);
    addUnexpected(peer, header, matchBits, Frames.id(header), length, UnexpectedMessage.EAGER)
            .payload =
        block;
    registry.add(Counter.UNEXPECTED_BYTES, length);
  }

  private UnexpectedMessage addUnexpected(
      Peer peer, long header, long matchBits, int digest, long size, int sendId) {
    UnexpectedMessage message = spareMessages.take();
    if (message == null) {
      message = new UnexpectedMessage();
    }
    message.peer = peer.number;
    message.valueOrder = Frames.order(header);
    message.size = size;
    message.digest = digest;
    message.sendId = sendId;
    unexpected.add(message.entry, Frames.context(header), matchBits);
    registry.add(Counter.UNEXPECTED_MESSAGES, 1);
    registry.raise(Counter.UNEXPECTED_QUEUE_PEAK, unexpected.size());
    return message;
  }

  private void free(UnexpectedMessage eager) {
    blocks.free(Objects.requireNonNull(eager.payload));
    eager.payload = null;
    registry.add(Counter.UNEXPECTED_BYTES, -eager.size);
  }

  /** For a message in a revoked context. The sender of an RTS waits for a reply. */
  private void reject(Peer peer, int sendId, long size) {
    if (sendId == UnexpectedMessage.EAGER) {
      returnCredit(peer, size);
    } else if (sendId != Rendezvous.ERROR_ID) {
      sendProtocol.control(peer, Frames.REVOKED, sendId, 0);
    }
  }

  private void returnCredit(Peer peer, long bytes) {
    peer.creditToReturn += SendProtocol.creditFor(bytes);
    if (peer.creditToReturn >= peer.creditBatch()) {
      sendProtocol.control(peer, Frames.CREDIT, 0, peer.creditToReturn);
      peer.creditToReturn = 0;
    }
  }
}

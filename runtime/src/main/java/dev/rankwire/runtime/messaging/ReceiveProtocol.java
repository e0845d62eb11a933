package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.matching.PostedReceives;
import dev.rankwire.runtime.messaging.matching.RevokedContexts;
import dev.rankwire.runtime.messaging.matching.UnexpectedMessages;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings messages and receives together, whichever comes first, and returns senders' credit. */
public final class ReceiveProtocol {
  private final PostedReceives posted = new PostedReceives();
  private final UnexpectedMessages unexpected = new UnexpectedMessages();
  private final Pool<UnexpectedMessage> arrivals = new Pool<>();

  /** The arrivals with an offer that a probe has matched, and no receive has taken yet. */
  private final Set<UnexpectedMessage> claimedOffers = new HashSet<>();

  private final BlockAllocator blocks;
  private final RevokedContexts revoked;
  private final Network network;
  private final Peers peers;
  private final SendProtocol outbox;
  private final Rendezvous rendezvous;
  private final Registry registry;

  public ReceiveProtocol(
      Network network,
      Peers peers,
      SendProtocol outbox,
      Rendezvous rendezvous,
      RevokedContexts revoked,
      BlockAllocator blocks,
      Registry registry) {
    this.revoked = revoked;
    this.blocks = blocks;
    this.network = network;
    this.peers = peers;
    this.outbox = outbox;
    this.rendezvous = rendezvous;
    this.registry = registry;
    registry.gauge(Counter.POSTED_QUEUE, posted::size);
    registry.gauge(Counter.UNEXPECTED_QUEUE, unexpected::size);
  }

  public void post(Receive receive, int context, long label) {
    UnexpectedMessage arrival = unexpected.find(context, label);
    if (arrival != null) {
      unexpected.remove(arrival);
      deliver(arrival, receive);
      return;
    }
    Peer peer = receive.peer == Messenger.ANY ? null : peers.find(receive.peer);
    if (peer != null && peer.failure != null) {
      receive.finish(revoked.has(context) ? RevokedContexts.failure() : peer.failure);
    } else if (revoked.has(context)) {
      receive.finish(RevokedContexts.failure());
    } else {
      posted.add(receive, context, label);
    }
  }

  /** See {@link Messenger#receiveAtOnce}. */
  public int takeNext(Peer peer, Region buffer, int context, long label, int digest, int spins) {
    if (peer.failure != null
        || revoked.has(context)
        || unexpected.find(context, label) != null
        || posted.find(context, label) != null) {
      return -1;
    }
    int length =
        network.take(Frames.header(Frames.EAGER, digest, context, buffer), label, buffer, spins);
    if (length >= 0) {
      peer.traffic.countArrival(registry, length);
      returnCredit(peer, length);
    }
    return length;
  }

  public @Nullable UnexpectedMessage find(int context, long label) {
    return unexpected.find(context, label);
  }

  public List<Receive> posted() {
    return posted.all();
  }

  public boolean hasPosted() {
    return !posted.isEmpty();
  }

  /** Whether receives wait, and no message has found none. */
  boolean isMatching() {
    return !posted.isEmpty() && unexpected.size() == 0;
  }

  public boolean hasLongPosted() {
    return posted.hasLong();
  }

  public long postedIn(int context) {
    return posted.sizeIn(context);
  }

  public long unexpectedIn(int context) {
    return unexpected.sizeIn(context);
  }

  public void claim(UnexpectedMessage arrival) {
    unexpected.remove(arrival);
    if (arrival.sendId != UnexpectedMessage.EAGER && arrival.offer.length > 0) {
      claimedOffers.add(arrival);
    }
  }

  public void deliverClaimed(UnexpectedMessage arrival, Receive receive) {
    claimedOffers.remove(arrival);
    deliver(arrival, receive);
  }

  public void cancel(Receive receive) {
    if (receive.entry.isListed()) {
      posted.remove(receive);
      receive.finishCancelled();
    }
  }

  void deliver(UnexpectedMessage arrival, Receive receive) {
    Peer peer = peers.get(arrival.peer);
    receive.matched(arrival.label, arrival.size, arrival.digest, arrival.valueOrder);
    if (arrival.sendId == UnexpectedMessage.EAGER) {
      receive.data.write(0, Objects.requireNonNull(arrival.payload).address(), receive.wanted);
      free(arrival);
      receive.succeed();
      returnCredit(peer, arrival.size);
    } else {
      rendezvous.accept(peer, receive, arrival.sendId, arrival.offer);
    }
    arrivals.give(arrival);
  }

  void onEager(Peer peer, long head, long label, long payload, int length) {
    peer.traffic.countArrival(registry, length);
    Receive receive = posted.take(Frames.context(head), label);
    if (receive == null) {
      keep(peer, head, label, payload, length);
      return;
    }
    receive.matched(label, length, Frames.id(head), Frames.order(head));
    receive.data.write(0, payload, receive.wanted);
    receive.succeed();
    returnCredit(peer, length);
  }

  void onEnvelope(
      Peer peer, long head, long label, int digest, int sendId, long size, byte[] offer) {
    int context = Frames.context(head);
    peer.traffic.countArrival(registry, size);
    Receive receive = posted.take(context, label);
    if (receive == null && revoked.has(context)) {
      refuse(peer, sendId, size);
    } else if (receive == null) {
      arrive(peer, head, label, digest, size, sendId).keepOffer(offer);
    } else {
      receive.matched(label, size, digest, Frames.order(head));
      rendezvous.accept(peer, receive, sendId, offer);
    }
  }

  /** Drops an envelope that its sender has cancelled, unless a receive has taken it. */
  void onRecall(Peer peer, int sendId) {
    UnexpectedMessage arrival = envelopeAmong(unexpected.all(), peer, sendId);
    if (arrival != null) {
      unexpected.remove(arrival);
      arrivals.give(arrival);
      outbox.control(peer, Frames.CANCEL_ACK, sendId, 0);
    }
  }

  /** Forgets an envelope's offer. If a receive has taken it, that one's answer serves instead. */
  void onRetract(Peer peer, int sendId) {
    UnexpectedMessage arrival = envelopeAmong(claimedOffers, peer, sendId);
    arrival = arrival != null ? arrival : envelopeAmong(unexpected.all(), peer, sendId);
    if (arrival != null) {
      arrival.keepOffer(Rendezvous.NO_DESCRIPTOR);
      outbox.control(peer, Frames.WITHDRAW_ACK, sendId, 0);
    }
  }

  private static @Nullable UnexpectedMessage envelopeAmong(
      Collection<UnexpectedMessage> all, Peer peer, int sendId) {
    for (UnexpectedMessage arrival : all) {
      if (arrival.peer == peer.number && arrival.sendId == sendId) {
        return arrival;
      }
    }
    return null;
  }

  /** Fails the receives that only this peer could have matched. */
  void abandon(Peer peer, MpiFailure failure) {
    for (Receive receive : posted.all()) {
      if (receive.peer == peer.number) {
        posted.remove(receive);
        receive.finish(failure);
      }
    }
  }

  /** Fails the receives and turns away the messages that wait in revoked contexts. */
  public void sweepRevoked() {
    for (Receive receive : posted.all()) {
      if (revoked.has(receive.entry.context())) {
        posted.remove(receive);
        receive.finish(RevokedContexts.failure());
      }
    }
    for (UnexpectedMessage arrival : unexpected.all()) {
      if (revoked.has(arrival.context)) {
        unexpected.remove(arrival);
        if (arrival.sendId == UnexpectedMessage.EAGER) {
          free(arrival);
        }
        refuse(peers.get(arrival.peer), arrival.sendId, arrival.size);
        arrivals.give(arrival);
      }
    }
  }

  private void keep(Peer peer, long head, long label, long payload, int length) {
    if (revoked.has(Frames.context(head))) {
      refuse(peer, UnexpectedMessage.EAGER, length);
      return;
    }
    Block block = blocks.allocate(length);
    NativeMemory.copy(payload, block.address(), length);
    arrive(peer, head, label, Frames.id(head), length, UnexpectedMessage.EAGER).payload = block;
    registry.add(Counter.UNEXPECTED_BYTES, length);
  }

  private UnexpectedMessage arrive(
      Peer peer, long head, long label, int digest, long size, int sendId) {
    UnexpectedMessage arrival = arrivals.take();
    if (arrival == null) {
      arrival = new UnexpectedMessage();
    }
    arrival.peer = peer.number;
    arrival.context = Frames.context(head);
    arrival.valueOrder = Frames.order(head);
    arrival.label = label;
    arrival.size = size;
    arrival.digest = digest;
    arrival.sendId = sendId;
    unexpected.add(arrival);
    registry.add(Counter.UNEXPECTED_MESSAGES, 1);
    registry.raise(Counter.UNEXPECTED_QUEUE_PEAK, unexpected.size());
    return arrival;
  }

  private void free(UnexpectedMessage eager) {
    blocks.free(Objects.requireNonNull(eager.payload));
    eager.payload = null;
    registry.add(Counter.UNEXPECTED_BYTES, -eager.size);
  }

  /** A sender that has offered its buffer must hear that it will not be read. */
  private void refuse(Peer peer, int sendId, long size) {
    if (sendId == UnexpectedMessage.EAGER) {
      returnCredit(peer, size);
    } else if (sendId != Rendezvous.WITHHELD) {
      outbox.control(peer, Frames.REVOKED, sendId, 0);
    }
  }

  private void returnCredit(Peer peer, long bytes) {
    peer.owed += SendProtocol.creditFor(bytes);
    if (peer.owed >= peer.creditBatch()) {
      outbox.control(peer, Frames.CREDIT, 0, peer.owed);
      peer.owed = 0;
    }
  }
}

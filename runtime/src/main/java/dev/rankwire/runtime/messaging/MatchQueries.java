package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.messaging.matching.RevokedContexts;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Asks a peer whether it will ever match a transfer of a collective. Ranks whose arguments differ
 * may run different algorithms, and would wait for each other for ever. An answer follows all that
 * its sender has sent before, so a transfer that is unmatched when "never" comes will stay so.
 *
 * <pre>word 2 of an inquiry:  run (31 bits) | digest (21) | whether the asker sends (1)</pre>
 */
public final class MatchQueries {
  /**
   * A transfer of the rank that asks.
   *
   * @param member that rank's index in the communicator
   * @param run how often its collective has been started, which only a persistent one is again
   */
  public record Subject(int member, int tag, int run, int digest, boolean sends) {}

  /** Answers for the collectives of one communicator, from inside a poll. */
  public interface Responder {
    /** False only if this rank will start no match for the transfer, and has none unfinished. */
    boolean mayMatch(int context, Subject subject);
  }

  /** A question on its way, and then its answer. */
  public static final class Query {
    private final int id;
    private final Peer peer;
    private boolean answered;
    private boolean never;

    private Query(int id, Peer peer) {
      this.id = id;
      this.peer = peer;
    }

    public boolean isAnswered() {
      return answered;
    }

    public boolean willNeverMatch() {
      return never;
    }
  }

  /** Weak, because a program need not free its communicators. */
  private static final class Registration extends WeakReference<Responder> {
    final int context;

    Registration(int context, Responder respondent, ReferenceQueue<Responder> collected) {
      super(respondent, collected);
      this.context = context;
    }
  }

  private static final int RUN_SHIFT = 22;

  private final Peers peers;
  private final SendProtocol outbox;
  private final RevokedContexts revoked;
  private final Map<Integer, Registration> responders = new HashMap<>();
  private final ReferenceQueue<Responder> collected = new ReferenceQueue<>();
  private final Map<Integer, Query> open = new HashMap<>();

  /** A bit for each communicator that has had collectives and will have no more. */
  private final BitSet unregistered = new BitSet(0);

  private int lastId;

  public MatchQueries(Peers peers, SendProtocol outbox, RevokedContexts revoked) {
    this.peers = peers;
    this.outbox = outbox;
    this.revoked = revoked;
  }

  /** Until then, this rank answers for the context that its collectives have yet to start. */
  public void register(int context, Responder respondent) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      unregister(((Registration) gone).context);
    }
    responders.put(context, new Registration(context, respondent, collected));
  }

  /** From now on, this rank answers for the context that all its collectives have ended. */
  public void unregister(int context) {
    responders.remove(context);
    unregistered.set(context >>> 1);
  }

  /** The caller must {@link #release} it, answered or not. */
  public Query ask(Communicator communicator, int member, Subject subject) {
    lastId = (lastId + 1) & Frames.MAX_ID;
    Query inquiry = new Query(lastId, peers.get(communicator.peerOf(member)));
    open.put(inquiry.id, inquiry);
    outbox.control(
        inquiry.peer,
        Frames.header(Frames.MATCH_QUERY, inquiry.id, communicator.contextOf(member)),
        Frames.label(subject.member(), subject.tag()),
        (long) subject.run() << RUN_SHIFT
            | (long) subject.digest() << 1
            | (subject.sends() ? 1 : 0),
        Rendezvous.NO_DESCRIPTOR);
    return inquiry;
  }

  public void release(Query inquiry) {
    open.remove(inquiry.id, inquiry);
  }

  /** Returns false for a frame that no correct peer sends. */
  boolean onQuery(Peer peer, int id, int context, long label, long word2) {
    Subject subject =
        new Subject(
            Frames.source(label),
            Frames.tag(label),
            (int) (word2 >>> RUN_SHIFT),
            (int) (word2 >>> 1) & Messenger.MAX_DIGEST,
            (word2 & 1) != 0);
    if ((context | subject.member() | subject.tag() | subject.run()) < 0) {
      return false;
    }
    // The asker will hear of a revocation too, and must fail with that.
    boolean never = !revoked.has(context) && !mayMatch(context, subject);
    outbox.control(peer, Frames.MATCH_REPLY, id, never ? 1 : 0);
    return true;
  }

  /** Returns false for a frame that no correct peer sends. */
  boolean onReply(Peer peer, int id, long never) {
    Query inquiry = open.get(id);
    if (inquiry != null && inquiry.peer == peer) {
      inquiry.answered = true;
      inquiry.never = never == 1;
    }
    return never <= 1;
  }

  private boolean mayMatch(int context, Subject subject) {
    Registration enrolled = responders.get(context);
    if (enrolled == null) {
      return !unregistered.get(context >>> 1);
    }
    Responder respondent = enrolled.get();
    return respondent != null && respondent.mayMatch(context, subject);
  }
}

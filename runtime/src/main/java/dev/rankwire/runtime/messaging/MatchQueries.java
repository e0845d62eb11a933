package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.messaging.matching.MatchBits;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Asks a peer whether it will ever match a transfer of a collective. Ranks whose arguments differ
 * may run different algorithms, and would wait for each other for ever. A reply follows all that
 * its sender has sent before, so a transfer that is unmatched when "never" comes will stay so.
 *
 * <pre>word 2 of a query:  run (31 bits) | digest (21) | whether the asker sends (1)</pre>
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

  /** A query that has been sent, and then its reply. */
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

    Registration(int context, Responder responder, ReferenceQueue<Responder> collected) {
      super(responder, collected);
      this.context = context;
    }
  }

  private static final int RUN_SHIFT = 22;

  private final Peers peers;
  private final SendProtocol sendProtocol;
  private final RevokedContexts revoked;
  private final Map<Integer, Registration> responders = new HashMap<>();
  private final ReferenceQueue<Responder> collected = new ReferenceQueue<>();
  private final Map<Integer, Query> open = new HashMap<>();

  /** A bit for each communicator that has had collectives and will have no more. */
  private final BitSet unregistered = new BitSet(0);

  private int lastId;
  private int framesReceived;

  MatchQueries(Peers peers, SendProtocol sendProtocol, RevokedContexts revoked) {
    this.peers = peers;
    this.sendProtocol = sendProtocol;
    this.revoked = revoked;
  }

  /** Before this call, the reply for a context is that its collectives may yet match. */
  public void register(int context, Responder responder) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      unregister(((Registration) gone).context);
    }
    responders.put(context, new Registration(context, responder, collected));
  }

  /** After this call, the reply for a context is that nothing will match. */
  public void unregister(int context) {
    responders.remove(context);
    unregistered.set(context >>> 1);
  }

  /** The caller must {@link #release} it, answered or not. */
  public Query ask(Communicator communicator, int member, Subject subject) {
    lastId = (lastId + 1) & Frames.MAX_ID;
    Query query = new Query(lastId, peers.get(communicator.peerOf(member)));
    open.put(query.id, query);
    sendProtocol.control(
        query.peer,
        Frames.header(Frames.MATCH_QUERY, query.id, communicator.contextOf(member)),
        MatchBits.of(subject.member(), subject.tag()),
        (long) subject.run() << RUN_SHIFT
            | (long) subject.digest() << 1
            | (subject.sends() ? 1 : 0),
        Rendezvous.NO_DESCRIPTOR);
    return query;
  }

  public void release(Query query) {
    open.remove(query.id, query);
  }

  /** Queries and replies. Any thread may ask, and may get an old value. */
  public int framesReceived() {
    return framesReceived;
  }

  /** Returns false for a frame that no correct peer sends. */
  boolean onQuery(Peer peer, int id, int context, long matchBits, long word2) {
    framesReceived++;
    Subject subject =
        new Subject(
            MatchBits.source(matchBits),
            MatchBits.tag(matchBits),
            (int) (word2 >>> RUN_SHIFT),
            (int) (word2 >>> 1) & Messenger.MAX_DIGEST,
            (word2 & 1) != 0);
    if ((context | subject.member() | subject.tag() | subject.run()) < 0) {
      return false;
    }
    // The asker will hear of a revocation too, and must fail with that.
    boolean never = !revoked.has(context) && !mayMatch(context, subject);
    sendProtocol.control(peer, Frames.MATCH_REPLY, id, never ? 1 : 0);
    return true;
  }

  /** Returns false for a frame that no correct peer sends. */
  boolean onReply(Peer peer, int id, long never) {
    framesReceived++;
    Query query = open.get(id);
    if (query != null && query.peer == peer) {
      query.answered = true;
      query.never = never == 1;
    }
    return never <= 1;
  }

  private boolean mayMatch(int context, Subject subject) {
    Registration registration = responders.get(context);
    if (registration == null) {
      return !unregistered.get(context >>> 1);
    }
    Responder responder = registration.get();
    return responder != null && responder.mayMatch(context, subject);
  }
}

package dev.rankwire.agent.pmi;

import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One rank's PMI connection, and what its requests show about the rank's progress. */
public final class PmiSession {
  /** PMI-1 allows one open request, and PMI-2 one for each thread. */
  private static final int MAX_OPEN_REQUESTS = 64;

  /** The rank's side of the session. */
  public interface Peer {
    void reply(byte[] bytes);

    /** {@code ownRuntime} is false for a library other than Rankwire's. */
    void initialized(boolean ownRuntime);

    void warns(String text);

    void aborted(int status, String cause);
  }

  private final int rank;
  private final int program;
  private final PodKeys keys;
  private final Peer peer;

  /** Volatile because the reading thread needs it for the next request. */
  private volatile PmiWire wire = PmiWire.V1;

  private final List<PmiMessage> spawnParts = new ArrayList<>();
  private boolean ownRuntime;
  private int openRequests;
  private boolean initialized;
  private boolean inBarrier;
  private boolean excluded;
  private int barriers;

  /** {@code program} is the index of the rank's command among those of the job. */
  public PmiSession(int rank, int program, PodKeys keys, Peer peer) {
    this.rank = rank;
    this.program = program;
    this.keys = keys;
    this.peer = peer;
  }

  public PmiWire wire() {
    return wire;
  }

  /** Whether the rank has initialized and not finalized. */
  public boolean isInitialized() {
    return initialized;
  }

  /** How many barriers the rank has entered. */
  public int barriers() {
    return barriers;
  }

  /** The rank has died, and no barrier waits for it. For one that it is in, it still counts. */
  public void excludeFromBarriers() {
    excluded = true;
    if (!inBarrier) {
      keys.excludeOneRank();
    }
  }

  /** Throws {@link ProtocolException} if the request is malformed. */
  public void accept(PmiMessage request) {
    if (++openRequests > MAX_OPEN_REQUESTS) {
      throw new ProtocolException("more than " + MAX_OPEN_REQUESTS + " requests are open at once");
    }
    PmiWire askedIn = wire;
    Consumer<PmiMessage> reply =
        message -> {
          openRequests--;
          peer.reply(askedIn.encode(message));
        };
    switch (askedIn) {
      case V1 -> new Pmi1Request(this, keys, request, reply).answer();
      case V2 -> new Pmi2Request(this, keys, request, reply).answer();
    }
  }

  int rank() {
    return rank;
  }

  int program() {
    return program;
  }

  void initialize(PmiWire chosen, boolean ownRuntime) {
    wire = chosen;
    initialized = true;
    this.ownRuntime = ownRuntime;
    peer.initialized(ownRuntime);
  }

  /**
   * The rank speaks PMIx instead. Its server tells of a fence only when all of the pod's ranks are
   * in it, so the start itself counts as a barrier: a rank that exits without one is waited for.
   */
  public void initializeByPmix() {
    initialize(PmiWire.V1, false);
    keys.noteWaitingIn(++barriers);
  }

  /** A script may go on to run another MPI program on the same socket. */
  public void finish() {
    wire = PmiWire.V1;
    initialized = false;
  }

  void enterBarrier(Runnable onComplete) {
    if (inBarrier) {
      throw new ProtocolException("a rank cannot be in two barriers at once");
    }
    inBarrier = true;
    barriers++;
    keys.enterBarrier(
        () -> {
          inBarrier = false;
          onComplete.run();
          if (excluded) {
            keys.excludeOneRank();
          }
        });
  }

  /** Returns all parts of a PMI-1 spawn once this one is its last, and none until then. */
  List<PmiMessage> addSpawnPart(PmiMessage part) {
    // One part more than a spawn may have is enough for it to be refused.
    if (spawnParts.size() <= SpawnRequest.MAX_PROGRAMS) {
      spawnParts.add(part);
    }
    if (part.number("spawnssofar") < part.number("totspawns")) {
      return List.of();
    }
    List<PmiMessage> parts = List.copyOf(spawnParts);
    spawnParts.clear();
    return parts;
  }

  /** {@code asker} hears the empty text, or why the spawn failed. */
  public void spawn(SpawnRequest request, Consumer<String> asker) {
    keys.job()
        .spawner()
        .spawn(
            request,
            obstacle -> {
              if (!obstacle.isEmpty() && !ownRuntime) {
                // Other libraries keep the reason from their user.
                peer.warns("cannot spawn: " + obstacle);
              }
              asker.accept(obstacle);
            });
  }

  public void abort(int code) {
    peer.aborted(code, "called MPI_Abort with code " + code);
  }

  void fail(String cause) {
    peer.aborted(1, cause);
  }

  /** For a request that is only a part of one, and gets no answer of its own. */
  void skipReply() {
    openRequests--;
  }
}

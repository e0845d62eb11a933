package dev.rankwire.agent.pmi;

import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.util.function.Consumer;

/** One rank's conversation in PMI, and what it shows about the rank's progress. */
public final class PmiSession {
  /** PMI-1 allows one open request, and PMI-2 one for each thread. */
  private static final int MAX_OPEN_REQUESTS = 64;

  /** The rank's side of the session. */
  public interface Peer {
    void reply(byte[] bytes);

    /** The rank has initialized, and with a library other than Rankwire's. */
    void usesExternalLibrary();

    void aborted(int status, String cause);
  }

  private final int rank;
  private final int program;
  private final PodKeys keys;
  private final Peer peer;

  /** Volatile because the reading thread needs it for the next request. */
  private volatile PmiWire wire = PmiWire.V1;

  private int openRequests;
  private boolean initialized;
  private boolean inBarrier;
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
    if (!ownRuntime) {
      peer.usesExternalLibrary();
    }
  }

  /** A script may go on to run another MPI program on the same socket. */
  void finish() {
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
        });
  }

  void abort(int code) {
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

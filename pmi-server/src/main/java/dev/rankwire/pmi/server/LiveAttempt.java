package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Stopped;
import dev.rankwire.pmi.protocol.LinkMessage.Transport;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import dev.rankwire.pmi.protocol.LinkMessage.WatchesTermination;
import dev.rankwire.pmi.protocol.PodOutcome;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.Reports;
import io.netty.channel.Channel;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The server's soft state for one attempt. Its agents' connections are on different threads. */
final class LiveAttempt {
  /** With this status, ranks get SIGTERM and their grace period. */
  private static final int AS_BY_SIGTERM = 128 + 15;

  private final AttemptId id;
  private final int pods;
  private final AttemptListener listener;
  private final BudgetedKeys keys;
  private final Map<Integer, Channel> channels = new HashMap<>();
  private final BitSet started = new BitSet();
  private final BitSet admitted = new BitSet();

  /** The pods whose agents speak a version in which the server can tell them to stop. */
  private final BitSet stoppable = new BitSet();

  private final BitSet watching = new BitSet();
  private BigInteger stopped = BigInteger.ZERO;
  private BigInteger waiting = BigInteger.ZERO;
  private @Nullable PodOutcome outcome;
  private @Nullable Successor successor;
  private final RateLimit rateLimit = new RateLimit(Throttle.ATTEMPT_MESSAGES_PER_SECOND);
  private final Reports reports = new Reports();
  private @Nullable Failure failure;
  private boolean ended;
  private boolean closed;

  /** Volatile, so that the host can read it while it holds locks that its listener takes. */
  private volatile AttemptProgress progress = AttemptProgress.NONE;

  LiveAttempt(AttemptId id, int pods, AttemptListener listener, AtomicLong serverBytes) {
    this.id = id;
    this.pods = pods;
    this.listener = listener;
    keys = new BudgetedKeys(new KeySpace(pods, this::send), serverBytes);
  }

  RateLimit rateLimit() {
    return rateLimit;
  }

  AttemptProgress progress() {
    return progress;
  }

  /** Throws {@link ProtocolException} if this pod is turned away, at least for now. */
  synchronized void admit(int pod, int version, AttemptSpec.State state) {
    boolean isLast = admitted.cardinality() == pods - (admitted.get(pod) ? 0 : 1);
    if (state == AttemptSpec.State.HELD && isLast) {
      throw new ProtocolException("the operator has yet to record the attempt's nodes");
    }
    if (state == AttemptSpec.State.ENDED) {
      end();
    }
    if (ended && version < Handshake.STOP_VERSION) {
      throw new ProtocolException("the attempt has ended");
    }
    admitted.set(pod);
    stoppable.set(pod, version >= Handshake.STOP_VERSION);
  }

  /** A pod's new connection replaces its old one, which may have broken unnoticed. */
  synchronized void connect(int pod, Channel channel) {
    Channel surplus = closed ? channel : channels.put(pod, channel);
    if (surplus != null) {
      var _ = surplus.close();
    }
    if (ended) {
      tellToStop(pod, channel);
    }
    publish();
  }

  synchronized void disconnect(int pod, Channel channel) {
    channels.remove(pod, channel);
    publish();
  }

  synchronized void accept(int pod, LinkMessage message) {
    switch (message) {
      case Started _ -> started.set(pod);
      case Transport(String name) -> reports.addTransport(name);
      case Warning(String text) -> reports.addWarning(text);
      case Stop(Failure first) -> failure = failure == null ? first : failure;
      case Done _ -> stopped = stopped.setBit(pod);
      case Stopped(PodOutcome told) -> awaitsRestart(pod, told);
      case WatchesTermination _ -> watching.set(pod);
      default -> {
        keys.accept(pod, message);
        return;
      }
    }
    publish();
  }

  /** Tells the agents to stop, and from then on only hears that they have. */
  synchronized void end() {
    if (!ended) {
      ended = true;
      keys.drop();
      Map.copyOf(channels).forEach(this::tellToStop);
    }
  }

  /** Answers the agents that wait for a restart in place, now and whenever one asks. */
  synchronized void follow(Successor next) {
    if (successor == null) {
      successor = next;
      List.copyOf(channels.keySet()).stream()
          .filter(waiting::testBit)
          .forEach(pod -> send(pod, next.answerTo(pod)));
    }
  }

  /** One outcome is kept for all pods, so that a large job takes no more memory for them. */
  private void awaitsRestart(int pod, PodOutcome told) {
    stopped = stopped.setBit(pod);
    waiting = waiting.setBit(pod);
    told.transports().forEach(reports::addTransport);
    told.warnings().forEach(reports::addWarning);
    outcome = outcome == null ? told : outcome.mergedWith(told);
    if (successor != null) {
      send(pod, successor.answerTo(pod));
    }
  }

  private void tellToStop(int pod, Channel channel) {
    var _ =
        stoppable.get(pod)
            ? channel.writeAndFlush(
                new Stop(
                    new Failure(
                        Failure.Kind.TERMINATED,
                        pod,
                        Failure.NO_RANK,
                        AS_BY_SIGTERM,
                        "was told by the operator to stop, because its attempt has ended")))
            : channel.close();
  }

  synchronized void close() {
    closed = true;
    keys.drop();
    for (Channel channel : List.copyOf(channels.values())) {
      var _ = channel.close();
    }
  }

  private void send(int pod, LinkMessage message) {
    Channel channel = channels.get(pod);
    if (channel != null) {
      var _ = channel.writeAndFlush(message);
    }
  }

  private void publish() {
    AttemptProgress now =
        new AttemptProgress(
            waiting.signum() == 0
                ? channels.size()
                : (int) channels.keySet().stream().filter(pod -> !waiting.testBit(pod)).count(),
            started.cardinality() == pods,
            reports.transports(),
            reports.warnings(),
            failure,
            stopped,
            waiting,
            outcome,
            watching.cardinality() == pods);
    if (!closed && !now.equals(progress)) {
      progress = now;
      listener.changed(id, now);
    }
  }
}

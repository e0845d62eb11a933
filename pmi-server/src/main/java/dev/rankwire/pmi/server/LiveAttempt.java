package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Transport;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import dev.rankwire.pmi.protocol.Reports;
import io.netty.channel.Channel;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The server's soft state for one attempt. Its agents' connections are on different threads. */
final class LiveAttempt {
  private final AttemptId id;
  private final int pods;
  private final AttemptListener listener;
  private final BudgetedKeys keys;
  private final Map<Integer, Channel> channels = new HashMap<>();
  private final BitSet started = new BitSet();
  private final Allowance allowance = new Allowance(Throttle.ATTEMPT_MESSAGES_PER_SECOND);
  private final Reports reports = new Reports();
  private @Nullable Failure failure;
  private boolean closed;

  /** Volatile, so that the host can read it while it holds locks that its listener takes. */
  private volatile AttemptProgress progress = AttemptProgress.NONE;

  LiveAttempt(AttemptId id, int pods, AttemptListener listener, AtomicLong serverBytes) {
    this.id = id;
    this.pods = pods;
    this.listener = listener;
    keys = new BudgetedKeys(new KeySpace(pods, this::send), serverBytes);
  }

  Allowance allowance() {
    return allowance;
  }

  AttemptProgress progress() {
    return progress;
  }

  /** A pod's new connection replaces its old one, which may have died without a word. */
  synchronized void connect(int pod, Channel channel) {
    Channel surplus = closed ? channel : channels.put(pod, channel);
    if (surplus != null) {
      var _ = surplus.close();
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
      default -> {
        keys.accept(pod, message);
        return;
      }
    }
    publish();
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
            channels.size(),
            started.cardinality() == pods,
            reports.transports(),
            reports.warnings(),
            failure);
    if (!closed && !now.equals(progress)) {
      progress = now;
      listener.changed(id, now);
    }
  }
}

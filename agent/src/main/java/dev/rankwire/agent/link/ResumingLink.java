package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Carrier.Ending;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Ack;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Either end of a link between pod 0 and another pod, which outlasts its connections. On each new
 * one both ends first say how many messages they have received, and then send the rest again. So
 * the listener gets every message once and in order, and hears of no end but the last.
 *
 * <p>An end that has closed never sends again. The other therefore closes too, at most {@link
 * #MAX_SILENCE} later, which is how a pod that is cut off is known to stop its ranks.
 *
 * <p>It lives on the event loop, and does no I/O.
 */
final class ResumingLink implements Link {
  /** How long a pod may be silent before it counts as lost. Its agent pings however busy it is. */
  static final Duration MAX_SILENCE = AgentContract.POD_SILENCE;

  /** A live agent learns of a reset at its next ping at the latest, and then calls at once. */
  static final Duration MAX_RECONNECTION = Duration.ofSeconds(15);

  private static final long CHECK_NANOS = Duration.ofSeconds(5).toNanos();

  /** Fewer messages than this are acknowledged at the next check. */
  private static final int ACK_EVERY = 16;

  private final Listener listener;
  private final LongSupplier clock;
  private final BiConsumer<Duration, Runnable> timer;
  private final Backlog backlog = new Backlog();
  private @Nullable Carrier carrier;
  private boolean opened;

  /** Whether the other end has said, on this carrier, how many messages it has received. */
  private boolean resumed;

  /** Whether a message has arrived on this carrier since it resumed. */
  private boolean flowing;

  private int received;
  private int acknowledged;
  private long heardNanos;
  private @Nullable Long resetNanos;
  private @Nullable String interruption;
  private volatile @Nullable String end;

  ResumingLink(Listener listener, EventLoop loop) {
    this(listener, loop::nanoTime, loop::after);
  }

  ResumingLink(Listener listener, LongSupplier clock, BiConsumer<Duration, Runnable> timer) {
    this.listener = listener;
    this.clock = clock;
    this.timer = timer;
  }

  /** From any thread. The carrier takes the place of any other when it opens. */
  Listener listenerFor(Carrier next) {
    return new Listener() {
      @Override
      public void opened(Link same) {
        attach(next);
      }

      @Override
      public void received(LinkMessage message) {
        if (next.equals(carrier)) {
          accept(next, message);
        }
      }

      @Override
      public void closed(String reason) {
        if (next.equals(carrier)) {
          interrupt(next.ending(), reason);
        }
      }
    };
  }

  /** From any thread. */
  boolean isClosed() {
    return end != null;
  }

  @Override
  public void send(LinkMessage message) {
    if (isClosed()) {
      return;
    }
    if (!backlog.add(message)) {
      close("the other end is " + (Backlog.MAX_BYTES >> 20) + " MiB of messages behind");
    } else if (resumed && carrier != null) {
      carrier.send(message);
    }
  }

  @Override
  public Optional<String> interruption() {
    return Optional.ofNullable(interruption);
  }

  void close(String reason) {
    if (!isClosed()) {
      end = reason;
      backlog.clear();
      detach(Ending.CLOSED, reason);
      // Later, since the listener may be in the middle of sending.
      timer.accept(Duration.ZERO, () -> listener.closed(reason));
    }
  }

  private void attach(Carrier next) {
    if (end != null) {
      next.send(new Refused("the other end has given the link up: " + end));
      return;
    }
    detach(Ending.RESET, "a newer connection has taken its place");
    carrier = next;
    acknowledge(next);
    if (!opened) {
      opened = true;
      heardNanos = clock.getAsLong();
      check(heardNanos);
      listener.opened(this);
    }
  }

  private void detach(Ending ending, String reason) {
    updateLastHeard();
    if (carrier != null) {
      carrier.disconnect(ending, reason);
    }
    carrier = null;
    resumed = false;
    flowing = false;
  }

  private void interrupt(Ending ending, String reason) {
    if (ending == Ending.CLOSED) {
      close(reason);
      return;
    }
    detach(ending, reason);
    interruption = reason;
    if (ending == Ending.RESET && resetNanos == null) {
      resetNanos = clock.getAsLong();
    }
  }

  private void accept(Carrier from, LinkMessage message) {
    flowing = resumed;
    if (!resumed) {
      resume(from, message);
    } else if (message instanceof Ack(int count)) {
      if (!backlog.acknowledge(count)) {
        throw new ProtocolException("the other end has lost count of the messages");
      }
    } else {
      if (++received - acknowledged >= ACK_EVERY) {
        acknowledge(from);
      }
      listener.received(message);
    }
  }

  private void resume(Carrier from, LinkMessage first) {
    if (first instanceof Ack(int count) && backlog.acknowledge(count)) {
      resumed = true;
      resetNanos = null;
      interruption = null;
      backlog.replay(from);
      acknowledge(from); // So that the other end hears something at once, even with no replay.
    } else {
      // A connection that a later one has overtaken is no fault of the link's.
      interrupt(Ending.RESET, "a connection did not go on where the last had stopped");
    }
  }

  private void acknowledge(Carrier to) {
    acknowledged = received;
    to.send(new Ack(received));
  }

  /** Connections that open and then carry nothing must not keep the link open. */
  private void updateLastHeard() {
    if (flowing && carrier != null && carrier.lastHeardNanos() - heardNanos > 0) {
      heardNanos = carrier.lastHeardNanos();
    }
  }

  private void check(long dueNanos) {
    if (isClosed()) {
      return;
    }
    long now = clock.getAsLong();
    // A pause of this process itself, however long, counts as one interval.
    long pause = Math.max(0, now - dueNanos - CHECK_NANOS);
    heardNanos += Math.min(pause, now - heardNanos);
    updateLastHeard();
    long left = MAX_SILENCE.toNanos() - (now - heardNanos);
    if (left <= 0) {
      close("nothing was heard for " + MAX_SILENCE.toSeconds() + " seconds");
      return;
    }
    if (resetNanos != null) {
      resetNanos += Math.min(pause, now - resetNanos);
      left = Math.min(left, MAX_RECONNECTION.toNanos() - (now - resetNanos));
    }
    if (left <= 0) {
      close(
          interruption + ", and no new connection in " + MAX_RECONNECTION.toSeconds() + " seconds");
      return;
    }
    if (carrier != null && received != acknowledged) {
      acknowledge(carrier);
    }
    long delay = Math.min(left, CHECK_NANOS);
    timer.accept(Duration.ofNanos(delay), () -> check(now + delay));
  }
}

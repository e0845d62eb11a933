package dev.rankwire.agent.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rankwire.agent.link.Carrier.Ending;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Ack;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.Waiting;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * What a proven agent and the network may do to one end of a link. In each byte the three lowest
 * bits say what happens, and the rest is a number. Each connection carries on from where the other
 * end said, and the link closes once, at most 40 seconds after the last byte.
 */
public final class ResumptionFuzzer implements Link.Listener {
  private static final List<Ending> ENDINGS = List.of(Ending.values());

  private record Timer(long dueNanos, Runnable action) {}

  private final PriorityQueue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::dueNanos));
  private long now;
  private final ResumingLink link =
      new ResumingLink(
          this, () -> now, (delay, action) -> timers.add(new Timer(now + delay.toNanos(), action)));
  private int sent;
  private int received;
  private boolean closed;

  private final class Socket implements Carrier {
    final Link.Listener listener = link.listenerFor(this);
    long heard;
    int next = -1;
    Ending ending = Ending.CLOSED;

    void deliver(LinkMessage message) {
      heard = now;
      if (next < 0 && message instanceof Ack(int count)) {
        next = count;
      }
      try {
        listener.received(message);
      } catch (ProtocolException refused) {
        end(Ending.CLOSED);
      }
    }

    void end(Ending how) {
      ending = how;
      listener.closed("it broke");
    }

    @Override
    public void send(LinkMessage message) {
      if (message instanceof Waiting(int number)) {
        assertEquals(next++, number);
      } else if (message instanceof Ack(int count)) {
        assertTrue(count == received || count == received + 1);
      }
    }

    @Override
    public long lastHeardNanos() {
      return heard;
    }

    @Override
    public Ending ending() {
      return ending;
    }

    @Override
    public void disconnect(Ending how, String reason) {}
  }

  private ResumptionFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    new ResumptionFuzzer().run(data);
  }

  private void run(byte[] data) {
    Socket socket = connect();
    for (byte step : data) {
      int number = (step & 0xff) >> 3;
      switch (step & 7) {
        case 0 -> socket = connect();
        case 1 -> socket.end(ENDINGS.get(number % ENDINGS.size()));
        case 2 -> socket.deliver(new Ack(Math.max(0, sent + 1 - number)));
        case 3 -> socket.deliver(new Done());
        case 4 -> pass(Duration.ofSeconds(number));
        default -> link.send(new Waiting(sent++));
      }
    }
    pass(ResumingLink.MAX_SILENCE);
    assertTrue(closed);
  }

  private Socket connect() {
    Socket socket = new Socket();
    socket.listener.opened(socket);
    return socket;
  }

  private void pass(Duration time) {
    long until = now + time.toNanos();
    while (!timers.isEmpty() && timers.element().dueNanos() <= until) {
      now = timers.element().dueNanos();
      timers.remove().action().run();
    }
    now = until;
  }

  @Override
  public void opened(Link opened) {}

  @Override
  public void received(LinkMessage message) {
    assertFalse(closed);
    received++;
  }

  @Override
  public void closed(String reason) {
    assertFalse(closed);
    closed = true;
  }
}

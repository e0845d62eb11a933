package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.registry.MemoryBudget;
import dev.rankwire.runtime.transport.FlushTimer;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.socket.Connector;
import dev.rankwire.runtime.transport.socket.Sockets;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Frames between any two ranks, on sockets that the calling thread polls. */
public final class TcpTransport implements Transport {
  /** Up to this many sockets are simply read, which saves a system call on each message. */
  private static final int DIRECT_READ_LIMIT = 2;

  /** The selector watches for reading only, so room in a socket wakes nobody. */
  private static final long FULL_SOCKET_SLEEP_NANOS = 200_000;

  /** The longest that a frame is held. Each tick of the timer takes the core from the rank. */
  private static final long FLUSH_PERIOD_NANOS = 1_000_000;

  private final FrameSink sink;
  private final SocketMemory memory;
  private final Selector selector;
  private final Connector connector;
  private final Map<Integer, TcpLink> links = new HashMap<>();

  /** The timer's thread reads it too. */
  private final List<TcpLink> connected = new CopyOnWriteArrayList<>();

  private final FlushTimer timer =
      new FlushTimer("rankwire-tcp-flush", FLUSH_PERIOD_NANOS, this::writeHeldFrames);

  /** Links that have bytes left to write, or a failure to report. */
  private final List<TcpLink> pending = new ArrayList<>();

  private final Consumer<SelectionKey> receiveFromKey = this::receive;

  public TcpTransport(TransportContext context) {
    sink = context.sink();
    memory = new SocketMemory(MemoryBudget.of(context.registry()).socketBytes());
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw new TransportException("cannot open a selector: " + OpenFileLimit.explain(e), e);
    }
    connector = new Connector("tcp", context, selector::wakeup);
  }

  @Override
  public String name() {
    return "tcp";
  }

  @Override
  public String address() {
    return connector.address();
  }

  @Override
  public Link link(int peer) {
    connector.connect(peer);
    return linkTo(peer);
  }

  @Override
  @CompilationRoot
  public boolean poll() {
    Connector.Outcome outcome = connector.poll();
    if (outcome != null) {
      onConnectOutcome(outcome);
    }
    boolean progressed = outcome != null;
    if (connected.size() > DIRECT_READ_LIMIT) {
      progressed |= receiveFromReady();
    } else {
      for (int i = 0; i < connected.size(); i++) {
        progressed |= connected.get(i).receive(sink);
      }
    }
    return pending.isEmpty() ? progressed : progressPending() || progressed;
  }

  @Override
  public void await(long nanos) {
    long millis = TimeUnit.NANOSECONDS.toMillis(nanos);
    if (millis == 0 || !pending.isEmpty()) {
      LockSupport.parkNanos(Math.min(nanos, FULL_SOCKET_SLEEP_NANOS));
      return;
    }
    try {
      selector.select(key -> {}, millis);
    } catch (IOException e) {
      throw new TransportException("cannot wait for sockets: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    timer.close();
    connector.close();
    connected.forEach(TcpLink::close);
    Sockets.closeQuietly(selector);
    memory.close();
  }

  /** The native memory that the links' buffers hold. */
  long bufferBytes() {
    return memory.blocks().usedBytes();
  }

  private void writeHeldFrames() {
    for (TcpLink link : connected) {
      link.writeIfHeld();
    }
  }

  private TcpLink linkTo(int peer) {
    TcpLink link = links.get(peer);
    if (link == null) {
      link = new TcpLink(peer, memory, timer, this::markPending);
      links.put(peer, link);
    }
    return link;
  }

  private void markPending(TcpLink link) {
    if (!pending.contains(link)) {
      pending.add(link);
    }
  }

  private void onConnectOutcome(Connector.Outcome outcome) {
    switch (outcome) {
      case Connector.Unreachable failed -> linkTo(failed.peer()).fail(failed.cause());
      case Connector.Connected success -> {
        TcpLink link = linkTo(success.peer());
        link.connected(success.channel());
        connected.add(link);
        try {
          success.channel().register(selector, SelectionKey.OP_READ, link);
        } catch (IOException e) {
          link.fail("cannot watch its socket: " + e.getMessage());
        }
      }
    }
  }

  private boolean receiveFromReady() {
    try {
      return selector.selectNow(receiveFromKey) > 0;
    } catch (IOException e) {
      throw new TransportException("cannot poll sockets: " + e.getMessage(), e);
    }
  }

  private void receive(SelectionKey key) {
    ((TcpLink) key.attachment()).receive(sink);
  }

  @CompilationRoot
  private boolean progressPending() {
    boolean progressed = false;
    for (int left = pending.size(), i = 0; left > 0; left--) {
      TcpLink link = pending.get(i);
      progressed |= link.writeMore();
      String failure = link.failure();
      if (failure != null || !link.hasMoreToWrite()) {
        pending.remove(i);
      } else {
        i++;
      }
      if (failure != null) {
        connected.remove(link);
        sink.onPeerFailed(link.peer(), failure);
        link.freeBuffers();
        progressed = true;
      }
    }
    return progressed;
  }
}

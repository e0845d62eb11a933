package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.MemoryBudget;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.TransportException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The table of peers. An entry, and so a connection, is made on first use. */
final class Peers {
  private static final long MAX_CREDIT = 8L << 20;

  /** Groups differ in size, and both ends of a link must use the same window. */
  private static final long REMOTE_CREDIT = 1L << 20;

  private final int self;
  private final int groupSize;
  private final Network network;
  private final Registry registry;
  private final SendProtocol sendProtocol;
  private final long creditWindow;

  /** Whether this rank's memory narrows its window. Other pods may have more. */
  private final boolean narrowed;

  private @Nullable Peer[] table;

  Peers(int self, int size, Network network, SendProtocol sendProtocol, Registry registry) {
    this.self = self;
    this.groupSize = size;
    this.network = network;
    this.table = new Peer[size];
    this.registry = registry;
    this.sendProtocol = sendProtocol;
    long widest = Math.min(MAX_CREDIT, registry.number(Setting.UNEXPECTED_LIMIT) / size);
    this.creditWindow = Math.min(widest, MemoryBudget.of(registry).unexpectedBytes() / size);
    this.narrowed = creditWindow < widest;
    registry.onChange(Setting.EAGER_LIMIT, this::limitEager);
    registry.gauge(Counter.SEND_QUEUE, this::queuedSends);
  }

  /** The bytes that one sender may have waiting at one receiver. */
  private long creditWindow(int number) {
    return isRemote(number) ? REMOTE_CREDIT : creditWindow;
  }

  /** Whether a peer belongs to another process group. */
  boolean isRemote(int number) {
    return number >= groupSize;
  }

  int podOfRemote(int number) {
    return network.podOfRemote(number);
  }

  /**
   * Connects to a peer of another group. It may be of another job, and then only a link shows its
   * exit.
   */
  void watch(int number) {
    if (isRemote(number)) {
      get(number);
    }
  }

  Peer get(int number) {
    Peer peer = find(number);
    return peer != null ? peer : open(number);
  }

  /** The peer if it has been used, or else null. */
  @Nullable Peer find(int number) {
    return number < table.length ? table[number] : null;
  }

  /** The peer, marked as failed. This opens no connection. */
  Peer fail(int number, String cause) {
    Peer peer = find(number);
    if (peer == null) {
      peer = add(number, new FailedLink());
    }
    if (peer.failure == null) {
      peer.failure =
          new MpiFailure(
              ErrorClass.PROC_FAILED,
              "rank %d cannot reach %s: %s".formatted(self, network.nameOf(number), cause));
    }
    return peer;
  }

  private Peer open(int number) {
    try {
      Peer peer = add(number, network.link(number));
      if (narrowed && !isRemote(number)) {
        sendProtocol.control(peer, Frames.CREDIT_WINDOW, 0, creditWindow);
      }
      return peer;
    } catch (TransportException e) {
      return fail(number, String.valueOf(e.getMessage()));
    }
  }

  private synchronized void limitEager() {
    for (Peer peer : table) {
      if (peer != null) {
        peer.limitEager(registry.number(Setting.EAGER_LIMIT));
      }
    }
  }

  private synchronized long queuedSends() {
    long count = 0;
    for (Peer peer : table) {
      count += peer == null ? 0 : peer.queued.size();
    }
    return count;
  }

  /** Synchronized against a tool's thread, which walks the table without the progress lock. */
  private synchronized Peer add(int number, Link link) {
    if (number >= table.length) {
      table = Arrays.copyOf(table, Math.max(number + 1, table.length * 2));
    }
    long eagerLimit = registry.number(Setting.EAGER_LIMIT);
    Peer peer = new Peer(number, link, eagerLimit, creditWindow(number));
    table[number] = peer;
    return peer;
  }

  private static final class FailedLink implements Link {
    @Override
    public int maxPayload() {
      return 1024;
    }

    @Override
    public boolean trySend(
        long word0, long word1, long word2, Region payload, long offset, int length) {
      return false;
    }
  }
}

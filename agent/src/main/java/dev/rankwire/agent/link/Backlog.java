package dev.rankwire.agent.link;

import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.ArrayDeque;
import java.util.Queue;

/** The messages that one end of a link has sent, and that the other has not acknowledged. */
final class Backlog {
  /** Room for a full key space, twice. */
  static final int MAX_BYTES = 128 * 1024 * 1024;

  /** What it costs to keep the shortest message. */
  private static final int MIN_MESSAGE_BYTES = 128;

  /** Holds the message and not its encoding, so that a broadcast to many pods is kept once. */
  private record Kept(LinkMessage message, int bytes) {}

  private final Queue<Kept> kept = new ArrayDeque<>();
  private int bytes;

  /** Wraps around, as the other end's count does. */
  private int acknowledged;

  /** Returns whether there was room. */
  boolean add(LinkMessage message) {
    int size = Math.max(MIN_MESSAGE_BYTES, LinkCodec.encode(message).length);
    if (size > MAX_BYTES - bytes) {
      return false;
    }
    kept.add(new Kept(message, size));
    bytes += size;
    return true;
  }

  /** Returns whether the other end can have received so many messages in all. */
  boolean acknowledge(int received) {
    int fresh = received - acknowledged;
    if (fresh < 0 || fresh > kept.size()) {
      return false;
    }
    for (; acknowledged != received; acknowledged++) {
      bytes -= kept.remove().bytes();
    }
    return true;
  }

  void replay(Link link) {
    kept.forEach(each -> link.send(each.message()));
  }

  void clear() {
    kept.clear();
    bytes = 0;
  }
}

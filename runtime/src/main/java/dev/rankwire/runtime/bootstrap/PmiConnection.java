package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.PmiWire;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Requests and replies on the PMI socket: one barrier and one other request at a time. A rank that
 * waits in the last barrier still serves the others, and may need a new peer's address for that.
 */
final class PmiConnection {
  /** One request at a time, and its reply. */
  private static final class Slot {
    boolean open;
    @Nullable PmiMessage reply;
  }

  private final InheritedSocket socket;
  private final PmiWire wire;
  private final String barrierReply;
  private final Slot barriers = new Slot();
  private final Slot others = new Slot();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private boolean reading;

  /** {@code barrierReply} is the command that ends a barrier. */
  PmiConnection(InheritedSocket socket, PmiWire wire, String barrierReply) {
    this.socket = socket;
    this.wire = wire;
    this.barrierReply = barrierReply;
  }

  /** For a request that gets no reply. */
  void send(PmiMessage request) {
    socket.write(wire.encode(request));
  }

  /** The reply, which must report success. */
  PmiMessage require(PmiMessage request, String expected) {
    PmiMessage reply = exchange(request, expected);
    if (!reply.succeeded()) {
      throw new BootstrapException(
          "the launcher refused the PMI request " + request.command() + ": " + reply.fields());
    }
    return reply;
  }

  PmiMessage exchange(PmiMessage request, String expected) {
    return exchange(wire.encode(request), expected);
  }

  /** The reply, whose command must be {@code expected}. */
  PmiMessage exchange(byte[] request, String expected) {
    PmiMessage reply = exchange(request, slotOf(expected));
    if (reply == null) {
      throw new BootstrapException(
          "this rank cannot reach its launcher: PMI_FD names no open socket. A program that stands"
              + " between the launcher and a rank must leave that descriptor open.");
    }
    if (!reply.command().equals(expected)) {
      throw new BootstrapException(
          "the launcher answered with " + reply.command() + " in place of " + expected);
    }
    return reply;
  }

  private Slot slotOf(String reply) {
    return reply.equals(barrierReply) ? barriers : others;
  }

  /** The reply, or null if the socket has ended. */
  private @Nullable PmiMessage exchange(byte[] request, Slot slot) {
    lock.lock();
    try {
      while (slot.open) {
        changed.awaitUninterruptibly();
      }
      slot.open = true;
      try {
        return socket.write(request) ? awaitReply(slot) : null;
      } finally {
        slot.open = false;
        slot.reply = null;
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private @Nullable PmiMessage awaitReply(Slot slot) {
    while (slot.reply == null) {
      if (reading) {
        changed.awaitUninterruptibly();
        continue;
      }
      PmiMessage reply = readUnlocked();
      if (reply == null) {
        return null;
      }
      Slot addressee = slotOf(reply.command());
      (addressee.open ? addressee : slot).reply = reply;
    }
    return slot.reply;
  }

  private @Nullable PmiMessage readUnlocked() {
    reading = true;
    lock.unlock();
    try {
      return wire.read(socket);
    } finally {
      lock.lock();
      reading = false;
      changed.signalAll();
    }
  }
}

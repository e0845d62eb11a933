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
final class PmiLine {
  /** One request at a time, and its reply. */
  private static final class Lane {
    boolean open;
    @Nullable PmiMessage reply;
  }

  private final InheritedSocket socket;
  private final Lane barriers = new Lane();
  private final Lane others = new Lane();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private boolean reading;

  PmiLine(InheritedSocket socket) {
    this.socket = socket;
  }

  /** The reply, or null if the socket has ended. */
  @Nullable PmiMessage exchange(PmiMessage request) {
    Lane lane = request.command().equals("barrier_in") ? barriers : others;
    lock.lock();
    try {
      while (lane.open) {
        changed.awaitUninterruptibly();
      }
      lane.open = true;
      try {
        return socket.write(PmiWire.V1.encode(request)) ? awaitReply(lane) : null;
      } finally {
        lane.open = false;
        lane.reply = null;
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private @Nullable PmiMessage awaitReply(Lane lane) {
    while (lane.reply == null) {
      if (reading) {
        changed.awaitUninterruptibly();
        continue;
      }
      PmiMessage reply = readUnlocked();
      if (reply == null) {
        return null;
      }
      Lane meant = reply.command().equals("barrier_out") ? barriers : others;
      (meant.open ? meant : lane).reply = reply;
    }
    return lane.reply;
  }

  private @Nullable PmiMessage readUnlocked() {
    reading = true;
    lock.unlock();
    try {
      return PmiWire.V1.read(socket);
    } finally {
      lock.lock();
      reading = false;
      changed.signalAll();
    }
  }
}

package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Carries out the requests of origins that cannot touch this rank's part, in order of arrival. */
final class ActiveMessageTarget {
  /** Replies that links have not taken yet. Beyond these, requests wait. */
  private static final int MAX_REPLIES = 64;

  /** So that a flood of requests cannot keep a poll from returning. */
  private static final int REQUESTS_PER_POLL = 16;

  private record Reply(Send send, Region buffer) {}

  private record Waiter(int origin, LockAttempt attempt) {}

  private final WindowGroup members;
  private final Attachments part;
  private final ControlBlock control;
  private final LocalRma updater;
  private final Region request;
  private final Region refusal = Region.of(new byte[1]);
  private final Region view = new Region();
  private final RmaOperation access = new RmaOperation();
  private final RunTable runs = new RunTable();
  private final ArrayDeque<Region> spareBuffers = new ArrayDeque<>();
  private final List<Reply> replies = new ArrayList<>();

  /** At most one for each member, oldest first. */
  private final List<Waiter> waiters = new ArrayList<>();

  private Receive next;

  ActiveMessageTarget(
      WindowGroup members, Attachments part, ControlBlock control, LocalRma updater) {
    this.members = members;
    this.part = part;
    this.control = control;
    this.updater = updater;
    request = members.allocations.allocate(RmaWireFormat.CAPACITY);
    next = members.receive(request, Messenger.ANY, WindowGroup.REQUEST);
  }

  /** Returns whether anything happened. */
  boolean poll() {
    boolean worked = !replies.isEmpty() && replies.removeIf(this::retire);
    for (int i = 0; i < REQUESTS_PER_POLL && next.isDone() && replies.size() < MAX_REPLIES; i++) {
      // A request fails only with its origin, which then needs no answer.
      if (next.failure() == null) {
        handle(next.source(), next.bytes());
        worked = true;
      }
      next.release();
      next = members.receive(request, Messenger.ANY, WindowGroup.REQUEST);
    }
    return grantLocks() || worked;
  }

  /** Answers those who wait for the lock, if it can. */
  boolean grantLocks() {
    return !waiters.isEmpty() && waiters.removeIf(this::answer);
  }

  void close() {
    members.withdraw(next);
    replies.forEach(reply -> reply.send().release());
  }

  private void handle(int origin, long bytes) {
    long purpose = NativeMemory.getLong(request.address());
    if (purpose == RmaWireFormat.LOCK_SHARED || purpose == RmaWireFormat.LOCK_EXCLUSIVE) {
      waiters.add(
          new Waiter(origin, new LockAttempt(control, purpose == RmaWireFormat.LOCK_EXCLUSIVE)));
      return;
    }
    Region buffer =
        spareBuffers.isEmpty()
            ? members.allocations.allocate(RmaWireFormat.CAPACITY)
            : spareBuffers.pop();
    long replyBytes = execute(request.address(), bytes, buffer.address());
    if (purpose == RmaWireFormat.ACCESS_AND_UNLOCK) {
      control.unlock();
    }
    Send send = members.send(view.set(buffer).slice(0, replyBytes), origin, WindowGroup.REPLY);
    if (send.isDone()) {
      send.release();
      spareBuffers.push(buffer);
    } else {
      replies.add(new Reply(send, buffer));
    }
  }

  /** Returns the length of the reply. */
  private long execute(long commands, long bytes, long reply) {
    long status = reply;
    for (long at = commands + RmaWireFormat.PURPOSE_BYTES; at < commands + bytes; ) {
      long table = at + RmaWireFormat.HEADER_BYTES;
      int entries = RmaWireFormat.readHeader(at, access);
      long data = table + (long) entries * RunTable.ENTRY_BYTES;
      boolean inside =
          part.view(view, access.low, access.high)
              && RunTable.staysWithin(table, entries, access.bytes, access.low, access.high);
      boolean fits = inside && !access.order.conflictsWith(view.order());
      NativeMemory.putLong(
          status,
          fits ? RmaWireFormat.DONE : inside ? RmaWireFormat.MISORDERED : RmaWireFormat.REFUSED);
      status += RmaWireFormat.STATUS_BYTES;
      if (fits) {
        access.origin.wrapNative(data, access.bytes);
        access.result.wrapNative(status, access.bytes);
        updater.apply(access, runs.select(view, table, access.bytes), control);
      }
      at = data + (access.kind.sends ? RmaWireFormat.padded(access.bytes) : 0);
      status += access.kind.fetches ? RmaWireFormat.padded(access.bytes) : 0;
    }
    // What the reply confirms must be visible to all who map the part.
    VarHandle.releaseFence();
    return status - reply;
  }

  private boolean retire(Reply reply) {
    boolean done = reply.send().isDone();
    if (done) {
      reply.send().release();
      spareBuffers.push(reply.buffer());
    }
    return done;
  }

  /** Returns false if the waiter must go on waiting. */
  private boolean answer(Waiter waiter) {
    if (members.failureOf(waiter.origin()) != null) {
      return true;
    } else if (waiter.attempt().succeeds()) {
      members.signal(waiter.origin(), WindowGroup.GRANT).release();
      return true;
    } else if (waiter.attempt().isOverdue() && members.hasAnyFailed()) {
      members.send(refusal, waiter.origin(), WindowGroup.GRANT).release();
      return true;
    }
    return false;
  }
}

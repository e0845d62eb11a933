package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.transport.TransportException;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The target side of active-message RMA: carries out, in order of arrival, the requests of origins
 * that do not map this rank's segment.
 */
final class ActiveMessageTarget {
  /** Replies that links have not taken yet. Beyond these, requests wait. */
  private static final int MAX_REPLIES = 64;

  /** So that a flood of requests cannot keep a poll from returning. */
  private static final int REQUESTS_PER_POLL = 16;

  private record Reply(Send send, Region buffer) {}

  private record Waiter(int origin, LockAttempt attempt) {}

  private final WindowGroup group;
  private final Attachments attachments;
  private final ControlBlock control;
  private final LocalRma localRma;
  private final @Nullable DeviceAtomics deviceAtomics;
  private final LongAccessTarget longAccesses;
  private final Region request;
  private final Region refusal = Region.of(new byte[1]);
  private final Region view = new Region();
  private final RmaOperation operation = new RmaOperation();
  private final RunTable runs = new RunTable();
  private final ArrayDeque<Region> spareBuffers = new ArrayDeque<>();
  private final List<Reply> replies = new ArrayList<>();

  /** At most one for each member, oldest first. */
  private final List<Waiter> waiters = new ArrayList<>();

  private Receive next;

  ActiveMessageTarget(
      WindowGroup group,
      Attachments attachments,
      ControlBlock control,
      LocalRma localRma,
      @Nullable DeviceAtomics deviceAtomics) {
    this.group = group;
    this.attachments = attachments;
    this.control = control;
    this.localRma = localRma;
    this.deviceAtomics = deviceAtomics;
    longAccesses = new LongAccessTarget(group, attachments);
    request = group.allocations.allocate(RmaWireFormat.CAPACITY);
    next = group.receive(request, Messenger.ANY, WindowGroup.REQUEST);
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
      next = group.receive(request, Messenger.ANY, WindowGroup.REQUEST);
    }
    worked |= longAccesses.poll();
    return grantLocks() || worked;
  }

  /** Answers those who wait for the lock, if it can. */
  boolean grantLocks() {
    return !waiters.isEmpty() && waiters.removeIf(this::answer);
  }

  void close() {
    longAccesses.drain();
    group.cancel(next);
    replies.forEach(reply -> reply.send().release());
  }

  private void handle(int origin, long bytes) {
    long requestType = NativeMemory.getLong(request.address());
    if (requestType == RmaWireFormat.LOCK_SHARED || requestType == RmaWireFormat.LOCK_EXCLUSIVE) {
      waiters.add(
          new Waiter(
              origin, new LockAttempt(control, requestType == RmaWireFormat.LOCK_EXCLUSIVE)));
      return;
    } else if (requestType == RmaWireFormat.LONG_PUT || requestType == RmaWireFormat.LONG_GET) {
      longAccesses.start(origin, requestType == RmaWireFormat.LONG_PUT, request.address());
      return;
    }
    Region buffer =
        spareBuffers.isEmpty()
            ? group.allocations.allocate(RmaWireFormat.CAPACITY)
            : spareBuffers.pop();
    long replyBytes = execute(request.address(), bytes, buffer.address());
    if (requestType == RmaWireFormat.ACCESS_AND_UNLOCK) {
      control.unlock();
    }
    Send send = group.send(view.set(buffer).slice(0, replyBytes), origin, WindowGroup.REPLY);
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
    for (long at = commands + RmaWireFormat.REQUEST_TYPE_BYTES; at < commands + bytes; ) {
      long table = at + RmaWireFormat.HEADER_BYTES;
      int entries = RmaWireFormat.readHeader(at, operation);
      long data = table + (long) entries * RunTable.ENTRY_BYTES;
      boolean inside =
          RunTable.staysWithin(table, entries, operation.bytes, operation.low, operation.high)
              && (attachments.view(view, operation.low, operation.high)
                  || attachments.viewAcross(
                      view,
                      operation.high,
                      visitor -> RunTable.visitRuns(table, operation.bytes, visitor)));
      boolean fits = inside && !operation.order.conflictsWith(view.order());
      NativeMemory.putLong(
          status,
          fits
              ? RmaWireFormat.DONE
              : inside ? RmaWireFormat.WRONG_BYTE_ORDER : RmaWireFormat.OUT_OF_RANGE);
      status += RmaWireFormat.STATUS_BYTES;
      if (fits) {
        operation.origin.wrapNative(data, operation.bytes);
        operation.result.wrapNative(status, operation.bytes);
        apply(runs.select(view, table, operation.bytes), status - RmaWireFormat.STATUS_BYTES);
      }
      at = data + (operation.kind.sends ? RmaWireFormat.padded(operation.bytes) : 0);
      status += operation.kind.fetches ? RmaWireFormat.padded(operation.bytes) : 0;
    }
    // What the reply confirms must be visible to all who map the segment.
    VarHandle.releaseFence();
    return status - reply;
  }

  private void apply(Region target, long status) {
    if (deviceAtomics == null || !DeviceAtomics.concern(operation)) {
      localRma.apply(operation, target, control);
      return;
    }
    try {
      deviceAtomics.apply(operation, runs);
    } catch (TransportException e) {
      NativeMemory.putLong(status, RmaWireFormat.DEVICE_FAILED);
    }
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
    if (group.failureOf(waiter.origin()) != null) {
      return true;
    } else if (waiter.attempt().succeeds()) {
      group.signal(waiter.origin(), WindowGroup.GRANT).release();
      return true;
    } else if (waiter.attempt().isOverdue() && group.hasAnyFailed()) {
      group.send(refusal, waiter.origin(), WindowGroup.GRANT).release();
      return true;
    }
    return false;
  }
}

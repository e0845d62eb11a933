package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.RemoteMemory;
import java.lang.foreign.MemorySegment.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts, gets and atomics on one long that the origin's device carries out. */
final class RdmaOperations {
  /** With so many transfers under way, a put or get waits before it returns. */
  private static final int MAX_PENDING = 256;

  private final class Pending implements BulkTransfer.Completion {
    long number;
    boolean atomic;
    Target target;
    @Nullable RmaRequest request;
    @Nullable Scope held;

    Pending(Target target) {
      this.target = target;
    }

    @Override
    public void onTransferred() {
      if (finish(null)) {
        spare.push(this);
      }
    }

    /** One that has failed is not reused, since the transport may still complete it. */
    boolean finish(@Nullable MpiFailure failure) {
      if (!pending.remove(this)) {
        return false;
      }
      ArenaHolds.release(held);
      target.outstanding--;
      target.piecesUsingBuffers--;
      target.finishPiece(request, failure);
      held = null;
      request = null;
      return true;
    }
  }

  private final WindowGroup group;
  private final ActiveMessageOrigin messages;
  private final Region local = new Region();
  private final long[] word = {0};
  private final Region operand = Region.of(word);
  private final Region discarded = Region.of(new long[1]);

  /** Oldest first. */
  private final List<Pending> pending = new ArrayList<>();

  private final ArrayDeque<Pending> spare = new ArrayDeque<>();

  /** The members that have been written to since their last flush began. */
  private final BitSet unflushed = new BitSet();

  private long started;

  RdmaOperations(WindowGroup group, ActiveMessageOrigin messages) {
    this.group = group;
    this.messages = messages;
  }

  /**
   * Declines what is scattered at the target, what no device's atomic does, and what the link
   * cannot do just now.
   */
  boolean tryStart(
      RmaOperation operation,
      long count,
      TypeMap type,
      Target target,
      @Nullable RmaRequest request) {
    if (target.descriptor.length == 0) {
      return false;
    }
    boolean atomic = operation.kind.isAtomic();
    if (type.isRun(count)
        && (!atomic || suitsDevice(operation, target))
        && tryPost(operation, target, request)) {
      for (int idle = 0; pending.size() >= MAX_PENDING; ) {
        idle = group.progress.step(idle);
      }
      return true;
    }
    // The message that goes instead must not overtake this origin's earlier atomics.
    for (int idle = 0; atomic && hasAtomicFor(target); ) {
      idle = group.progress.step(idle);
    }
    return false;
  }

  /** Starts the one read that confirms all of the puts to a target so far, if there are any. */
  void dispatch(Target target) {
    if (!unflushed.get(target.member)) {
      return;
    }
    unflushed.clear(target.member);
    target.outstanding--;
    Pending flush = take(target, null);
    add(flush);
    RemoteMemory memory =
        group.failureOf(target.member) == null ? group.remoteMemoryOf(target.member) : null;
    if (memory != null) {
      // If it declines, the link's failure is about to be reported, and ends the wait.
      memory.flush(target.descriptor, flush);
    }
  }

  /** Waits until the target's memory has seen the transfers that exist now. */
  void await(Target target) {
    dispatch(target);
    awaitBuffers(target);
  }

  /** Waits for the transfers that exist now, and not for those that other threads add meanwhile. */
  void awaitBuffers(Target target) {
    long limit = started;
    for (int idle = 0; hasTransferBefore(limit, target); ) {
      idle = group.progress.step(idle);
    }
  }

  /**
   * A transfer to a failed peer never completes. Only the oldest is checked, since each becomes the
   * oldest in turn.
   */
  boolean poll() {
    MpiFailure failure =
        pending.isEmpty() ? null : group.failureOf(pending.getFirst().target.member);
    if (failure != null) {
      pending.getFirst().finish(failure);
    }
    return failure != null;
  }

  /** An atomic must not overtake this origin's earlier ones that went by message. */
  private boolean suitsDevice(RmaOperation operation, Target target) {
    return DeviceAtomics.concern(operation)
        && DeviceAtomics.canExpress(operation)
        && operation.bytes == Long.BYTES
        && !messages.hasBatchFor(target);
  }

  private boolean tryPost(RmaOperation operation, Target target, @Nullable RmaRequest request) {
    RemoteMemory memory = group.remoteMemoryOf(target.member);
    if (memory == null) {
      return false;
    }
    RmaOperation.Kind kind = operation.kind;
    Pending transfer = take(target, request);
    transfer.atomic = kind.isAtomic();
    local
        .set(kind.fetches ? operation.result : transfer.atomic ? discarded : operation.origin)
        .slice(0, operation.bytes);
    word[0] = 0;
    if (transfer.atomic && kind.sends) {
      operation.origin.copyTo(0, operand, 0, Long.BYTES);
    }
    byte[] descriptor = target.descriptor;
    boolean accepted =
        switch (kind) {
          case PUT -> memory.write(descriptor, operation.low, local, transfer);
          case GET -> memory.read(descriptor, operation.low, local, transfer);
          case ACCUMULATE, GET_ACCUMULATE, FETCH ->
              memory.fetchAndAdd(descriptor, operation.low, word[0], local, transfer);
          case COMPARE_AND_SWAP ->
              memory.compareAndSwap(
                  descriptor, operation.low, operation.expected, word[0], local, transfer);
        };
    Scope arena = local.scope();
    local.clear();
    if (!accepted) {
      transfer.request = null;
      spare.push(transfer);
      return false;
    }
    transfer.held = ArenaHolds.acquire(arena);
    add(transfer);
    if (kind == RmaOperation.Kind.PUT && !unflushed.get(target.member)) {
      unflushed.set(target.member);
      target.outstanding++;
    }
    return true;
  }

  private boolean hasAtomicFor(Target target) {
    for (int i = 0; i < pending.size(); i++) {
      if (pending.get(i).atomic && pending.get(i).target == target) {
        return true;
      }
    }
    return false;
  }

  private Pending take(Target target, @Nullable RmaRequest request) {
    Pending transfer = spare.isEmpty() ? new Pending(target) : spare.pop();
    transfer.target = target;
    transfer.request = request;
    transfer.atomic = false;
    return transfer;
  }

  private void add(Pending transfer) {
    transfer.number = started++;
    pending.add(transfer);
    transfer.target.outstanding++;
    transfer.target.piecesUsingBuffers++;
    if (transfer.request != null) {
      transfer.request.addPiece();
    }
  }

  private boolean hasTransferBefore(long limit, Target target) {
    for (int i = 0; i < pending.size() && pending.get(i).number < limit; i++) {
      if (pending.get(i).target == target) {
        return true;
      }
    }
    return false;
  }
}

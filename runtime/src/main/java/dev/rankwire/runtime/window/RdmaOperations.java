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

/** Puts and gets that the origin's device carries out, by RDMA write and read. */
final class RdmaOperations {
  /** With so many transfers under way, a put or get waits before it returns. */
  private static final int MAX_PENDING = 256;

  private final class Pending implements BulkTransfer.Completion {
    long number;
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
  private final Region local = new Region();

  /** Oldest first. */
  private final List<Pending> pending = new ArrayList<>();

  private final ArrayDeque<Pending> spare = new ArrayDeque<>();

  /** The members that have been written to since their last flush began. */
  private final BitSet unflushed = new BitSet();

  private long started;

  RdmaOperations(WindowGroup group) {
    this.group = group;
  }

  /** Declines what is atomic or scattered at the target, and what the link cannot do just now. */
  boolean tryStart(
      RmaOperation operation,
      long count,
      TypeMap type,
      Target target,
      @Nullable RmaRequest request) {
    if (target.descriptor.length == 0 || operation.kind.isAtomic() || !type.isRun(count)) {
      return false;
    }
    RemoteMemory memory = group.remoteMemoryOf(target.member);
    if (memory == null) {
      return false;
    }
    Pending transfer = take(target, request);
    local.set(operation.kind.sends ? operation.origin : operation.result).slice(0, operation.bytes);
    boolean accepted =
        operation.kind.sends
            ? memory.write(target.descriptor, operation.low, local, transfer)
            : memory.read(target.descriptor, operation.low, local, transfer);
    Scope arena = local.scope();
    local.clear();
    if (accepted) {
      transfer.held = ArenaHolds.acquire(arena);
      if (operation.kind.sends && !unflushed.get(target.member)) {
        unflushed.set(target.member);
        target.outstanding++;
      }
      add(transfer);
      for (int idle = 0; pending.size() >= MAX_PENDING; ) {
        idle = group.progress.step(idle);
      }
    }
    return accepted;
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

  private Pending take(Target target, @Nullable RmaRequest request) {
    Pending transfer = spare.isEmpty() ? new Pending(target) : spare.pop();
    transfer.target = target;
    transfer.request = request;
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

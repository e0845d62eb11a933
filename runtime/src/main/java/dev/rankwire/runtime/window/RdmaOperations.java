package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.RemoteMemory;
import java.lang.foreign.MemorySegment.Scope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts and gets that the origin's device carries out, by RDMA write and read. */
final class RdmaOperations {
  /** With so many transfers under way, a put or get waits before it returns. */
  private static final int MAX_PENDING = 256;

  private final class Pending implements BulkTransfer.Completion {
    final long number = started++;
    final Target target;
    final @Nullable RmaRequest request;
    @Nullable Scope held;

    Pending(Target target, @Nullable RmaRequest request) {
      this.target = target;
      this.request = request;
    }

    @Override
    public void onTransferred() {
      finish(null);
    }

    void finish(@Nullable MpiFailure failure) {
      if (pending.remove(this)) {
        ArenaHolds.release(held);
        target.outstanding--;
        target.piecesUsingBuffers--;
        target.finishPiece(request, failure);
      }
    }
  }

  private final WindowGroup group;
  private final Region local = new Region();

  /** Oldest first. */
  private final List<Pending> pending = new ArrayList<>();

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
    Pending transfer = new Pending(target, request);
    local.set(operation.kind.sends ? operation.origin : operation.result).slice(0, operation.bytes);
    boolean accepted =
        operation.kind.sends
            ? memory.write(target.descriptor, operation.low, local, transfer)
            : memory.read(target.descriptor, operation.low, local, transfer);
    Scope arena = local.scope();
    local.clear();
    if (accepted) {
      transfer.held = ArenaHolds.acquire(arena);
      add(transfer);
    }
    return accepted;
  }

  /** Waits for the transfers that exist now, and not for those that other threads add meanwhile. */
  void await(Target target) {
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

  private void add(Pending transfer) {
    pending.add(transfer);
    transfer.target.outstanding++;
    transfer.target.piecesUsingBuffers++;
    if (transfer.request != null) {
      transfer.request.addPiece();
    }
    for (int idle = 0; pending.size() >= MAX_PENDING; ) {
      idle = group.progress.step(idle);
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

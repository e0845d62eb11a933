package dev.rankwire.runtime.collective;

import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLGATHER;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLREDUCE;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLTOALL;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLTOALLV;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.BARRIER;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.BROADCAST;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.REDUCE;

import dev.rankwire.runtime.collective.plan.ArgumentDigest;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.collective.shared.SharedCollective;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.reduction.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a blocking collective whose whole plan would be one step in shared memory, with no plan or
 * schedule. That leaves the JIT little to compile. Other ranks cannot tell the difference.
 *
 * <p>Each method takes what its namesake in {@link Collectives} does, with buffers that are in
 * native order and belong to no arena. It returns false, having done nothing, if the call needs a
 * schedule.
 */
public final class BlockingCollectives {
  private final SchedulePool pool;
  private final Progress progress;
  private final int size;
  private final int me;

  BlockingCollectives(SchedulePool pool) {
    this.pool = pool;
    progress = pool.progress();
    size = pool.communicator().size();
    me = pool.communicator().rank();
  }

  public boolean barrier() {
    SharedCollective shared = pool.idleSegment(BARRIER, 0);
    if (shared == null) {
      return false;
    }
    shared.enter(0);
    shared.barrier();
    return run(BARRIER, shared);
  }

  public boolean broadcast(Region buffer, int root) {
    SharedCollective shared = pool.idleSegment(BROADCAST, buffer.size());
    if (shared == null) {
      return false;
    }
    enter(shared, null, root, buffer.size());
    shared.broadcast(buffer, root);
    return run(BROADCAST, shared);
  }

  public boolean reduce(
      @Nullable Region send, @Nullable Region receive, Reduction reduction, int root) {
    long bytes = send != null ? send.size() : receive != null ? receive.size() : 0;
    return reduce(REDUCE, send, receive, bytes, reduction, root);
  }

  public boolean allreduce(@Nullable Region send, Region receive, Reduction reduction) {
    return reduce(ALLREDUCE, send, receive, receive.size(), reduction, SharedCollective.ALL);
  }

  public boolean allgather(@Nullable Region send, Region receive) {
    long block = receive.size() / size;
    SharedCollective shared = pool.idleSegment(ALLGATHER, receive.size());
    if (shared == null || (send != null && send.size() != block)) {
      return false;
    }
    enter(shared, null, 0, block);
    shared.allgather(send, receive, block);
    return run(ALLGATHER, shared);
  }

  public boolean alltoall(@Nullable Region send, Region receive) {
    long block = receive.size() / size;
    Region source = send != null ? send : receive;
    SharedCollective shared = pool.idleSegment(ALLTOALL, block);
    if (shared == null || source.size() != receive.size()) {
      return false;
    }
    enter(shared, null, 0, block);
    for (int member = 0; member < size; member++) {
      shared.sentBlock(member).set(source).slice(member * block, block);
      shared.receivedBlock(member).set(receive).slice(member * block, block);
    }
    shared.alltoall(send == null);
    return run(ALLTOALL, shared);
  }

  @CompilationRoot
  public boolean alltoallv(Region @Nullable [] send, Region[] receive) {
    Region[] sources = send != null ? send : receive;
    SharedCollective shared = pool.idleSegment(ALLTOALLV, 0);
    if (shared == null || sources[me].size() != receive[me].size()) {
      return false;
    }
    shared.enter(0);
    for (int member = 0; member < size; member++) {
      shared.sentBlock(member).set(sources[member]);
      shared.receivedBlock(member).set(receive[member]);
    }
    shared.alltoall(send == null);
    return run(ALLTOALLV, shared);
  }

  private boolean reduce(
      CollectiveKind kind,
      @Nullable Region send,
      @Nullable Region receive,
      long bytes,
      Reduction reduction,
      int root) {
    SharedCollective shared = pool.idleSegment(kind, bytes);
    if (shared == null || bytes > shared.maxShortBytes(root) || !shared.canApply(reduction)) {
      return false;
    }
    enter(shared, reduction, Math.max(root, 0), bytes);
    shared.reduceShort(send, receive, reduction, root);
    return run(kind, shared);
  }

  private static void enter(
      SharedCollective shared, @Nullable Reduction reduction, int root, long bytes) {
    shared.enter(ArgumentDigest.with(ArgumentDigest.of(reduction, root), bytes));
  }

  @CompilationRoot
  private boolean run(CollectiveKind kind, SharedCollective shared) {
    pool.countBlockingStart(kind);
    shared.setOrder(ValueOrder.NATIVE);
    for (int idle = 0; !shared.advance(); ) {
      idle = progress.step(idle);
    }
    MpiFailure failure = shared.failure();
    if (failure != null) {
      shared.leaveEarly(failure);
      pool.countBlockingEnd();
      throw failure;
    }
    shared.leave();
    pool.countBlockingEnd();
    progress.pollIfBusy();
    return true;
  }
}

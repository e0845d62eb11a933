package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.collective.planner.AlgorithmDispatcher;
import dev.rankwire.runtime.collective.planner.ArgumentCheck;
import dev.rankwire.runtime.collective.planner.CollectiveArguments;
import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.MatchQueries;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.reduction.Reduction;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One collective on one rank, from its arguments to its end. It needs the progress lock. */
public final class Schedule extends Operation implements Progress.Task {
  private final SchedulePool pool;
  private final CollectiveArguments arguments;
  private final PlanBuffers buffers;
  private final Plan plan = new Plan();
  private final AlgorithmDispatcher dispatcher;
  private final PlanExecutor executor;
  private boolean planned;
  private int plannedRevision;
  private @Nullable Algorithm algorithm;
  private int tag;

  /** How often it has been started with that tag. */
  private int runs;

  private boolean running;
  private boolean released;

  Schedule(SchedulePool pool, CollectiveKind kind) {
    this.pool = pool;
    arguments = new CollectiveArguments(kind);
    buffers = new PlanBuffers(pool.messenger().blocks());
    dispatcher = new AlgorithmDispatcher(plan, pool.selection());
    executor = new PlanExecutor(pool.messenger(), plan, buffers, pool.combiner());
  }

  /** Prepares it to be started many times. Every rank must do so, before the first start. */
  public Schedule persist() {
    tag = pool.nextPersistentTag();
    return this;
  }

  /** Runs as far as it can at once, and leaves the rest to {@link Progress}. */
  public Schedule start() {
    return start(0, ValueOrder.NATIVE, null);
  }

  /**
   * Starts on the program's buffers, whose arenas it holds open until it is done. If one cannot be
   * held, or their orders are mixed, it fails in a way that reaches the other ranks.
   *
   * @param spins for a caller that will wait: how often to poll for each message before posting its
   *     receive
   */
  public Operation start(
      int spins,
      MemorySegment.@Nullable Scope read,
      MemorySegment.@Nullable Scope written,
      ValueOrder order) {
    MpiFailure refusal =
        order == ValueOrder.MIXED ? ValueOrder.conflict("the send and receive buffers") : null;
    MemorySegment.Scope first = null;
    MemorySegment.Scope second = null;
    try {
      first = ArenaHolds.acquire(read);
      second = ArenaHolds.acquire(written);
    } catch (MpiFailure e) {
      refusal = e;
    }
    try {
      return start(spins, order, refusal).holding(first).holding(second);
    } finally {
      ArenaHolds.release(first);
      ArenaHolds.release(second);
    }
  }

  private Schedule start(int spins, ValueOrder order, @Nullable MpiFailure refusal) {
    reset();
    running = true;
    pool.countStart(algorithm);
    runs = (runs + 1) & Integer.MAX_VALUE;
    executor.begin(
        tag,
        runs,
        order,
        refusal != null ? refusal : pool.messenger().revocationOf(pool.communicator()));
    if (!advance(spins)) {
      pool.progress().add(this);
    }
    return this;
  }

  @Override
  public boolean advance() {
    return advance(0);
  }

  private boolean advance(int spins) {
    if (!executor.run(spins)) {
      return false;
    }
    running = false;
    MpiFailure failure = executor.failure();
    if (failure == null) {
      complete();
    } else {
      fail(failure);
    }
    if (released) {
      release();
    }
    return true;
  }

  @Override
  public void release() {
    released = running;
    if (!running) {
      buffers.unbind();
      reset();
      pool.release(this);
    }
  }

  CollectiveArguments arguments() {
    return arguments;
  }

  /** Whether it is the collective that a peer asks about, and may still match that transfer. */
  boolean mayMatch(int context, MatchQueries.Subject subject) {
    // The count of runs wraps at 31 bits.
    int ahead = (subject.run() - runs) << 1;
    return tag == subject.tag()
        && (ahead > 0 || (ahead == 0 && running && executor.mayMatch(context, subject)));
  }

  /** The heap that it would keep in a pool, roughly. */
  long footprint() {
    return (long) plan.capacity() * Step.BYTES;
  }

  /** Takes a call's arguments, and says whether the last plan fits them. */
  boolean bind(
      @Nullable Region send, @Nullable Region receive, @Nullable Reduction reduction, int root) {
    tag = pool.nextTag(arguments.kind());
    runs = 0;
    buffers.bind(send, receive);
    return arguments.update(send, receive, reduction, root)
        && planned
        && plannedRevision == pool.selection().revision();
  }

  Schedule withBlocks(Region @Nullable [] send, Region @Nullable [] receive) {
    addBlocks(send, arguments.sendBlocks());
    addBlocks(receive, arguments.receiveBlocks());
    return this;
  }

  Schedule plan() {
    plan.clear();
    plan.useReduction(arguments.reduction());
    if (pool.selection().isChecking()) {
      ArgumentCheck.plan(plan, buffers, pool.planner(), arguments);
    }
    plan.useDigest(pool.planner().digest(arguments));
    pool.planner().plan(dispatcher, arguments);
    plan.await();
    algorithm = dispatcher.takeOutermostAlgorithm();
    plannedRevision = pool.selection().revision();
    // The check's buffers are unbound with the program's, so its plan serves one call only.
    planned = !pool.selection().isChecking();
    return this;
  }

  private void addBlocks(Region @Nullable [] regions, Blocks blocks) {
    for (int i = 0; regions != null && i < regions.length; i++) {
      blocks.add(buffers.add(regions[i]), regions[i].size());
    }
  }
}

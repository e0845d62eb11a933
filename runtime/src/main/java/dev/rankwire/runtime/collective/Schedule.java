package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.collective.planner.AlgorithmDispatcher;
import dev.rankwire.runtime.collective.planner.ArgumentCheck;
import dev.rankwire.runtime.collective.planner.CollectiveArguments;
import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.collective.shared.Series;
import dev.rankwire.runtime.collective.shared.SharedCollective;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.MatchQueries;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.reduction.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One collective on one rank, from its arguments to its end. It needs the progress lock. */
public final class Schedule extends Operation implements Progress.Task {
  /** Where {@link SchedulePool} may keep it. */
  int cacheIndex;

  private final SchedulePool pool;
  private final CollectiveArguments arguments;
  private final PlanBuffers buffers;
  private final Plan plan = new Plan();
  private final AlgorithmDispatcher dispatcher;
  private final PlanExecutor executor;

  private enum Stage {
    IDLE,
    /** It runs the plan that makes its series' segment, ahead of its own. */
    MAKING_SEGMENT,
    /** An earlier call is making the segment, so it cannot be planned yet. */
    AWAITING_SEGMENT,
    RUNNING
  }

  /** The pool's, or a copy that later changes leave alone. */
  private AlgorithmSelection selection;

  private @Nullable Series series;
  private boolean persistent;
  private boolean planned;
  private @Nullable SharedCollective plannedFor;
  private int plannedRevision;
  private @Nullable Algorithm algorithm;
  private int tag;

  /** How often it has been started with that tag. */
  private int runs;

  // What a start was given, for a run that begins only once the segment is made.
  private long call;
  private ValueOrder order = ValueOrder.NATIVE;
  private @Nullable MpiFailure refusal;

  private Stage stage = Stage.IDLE;
  private boolean released;

  Schedule(SchedulePool pool, CollectiveKind kind) {
    this.pool = pool;
    arguments = new CollectiveArguments(kind);
    buffers = new PlanBuffers(pool.messenger().blocks());
    selection = pool.selection();
    series = pool.segments().seriesOf(kind);
    dispatcher = new AlgorithmDispatcher(plan, selection);
    executor = new PlanExecutor(pool.messenger(), plan, buffers, pool.combiner());
  }

  /** Prepares it to be started many times. Every rank must do so, before the first start. */
  public Schedule persist() {
    tag = pool.nextPersistentTag();
    persistent = true;
    // Persistent collectives may be started in any order, so each is a series of its own.
    selection = selection.copy();
    series = pool.segments().newSeries(arguments.kind(), Tags.wakeUpOf(tag));
    return this;
  }

  /** Runs as far as it can at once, and leaves the rest to {@link Progress}. */
  public Schedule start() {
    return start(ValueOrder.NATIVE, null);
  }

  /**
   * Starts on the program's buffers, whose arenas it holds open until it is done. If one cannot be
   * held, or their orders are mixed, it fails in a way that reaches the other ranks.
   */
  public Operation start(
      MemorySegment.@Nullable Scope read, MemorySegment.@Nullable Scope written, ValueOrder order) {
    MpiFailure cause =
        order == ValueOrder.MIXED ? ValueOrder.conflict("the send and receive buffers") : null;
    MemorySegment.Scope first = null;
    MemorySegment.Scope second = null;
    try {
      first = ArenaHolds.acquire(read);
      second = ArenaHolds.acquire(written);
    } catch (MpiFailure e) {
      cause = e;
    }
    try {
      return start(order, cause).holding(first).holding(second);
    } finally {
      ArenaHolds.release(first);
      ArenaHolds.release(second);
    }
  }

  private Schedule start(ValueOrder own, @Nullable MpiFailure cause) {
    reset();
    runs = (runs + 1) & Integer.MAX_VALUE;
    order = own;
    refusal = cause;
    call = series == null ? 0 : series.start();
    if (series != null && series.isInSetup()) {
      postpone(Stage.AWAITING_SEGMENT);
    } else if (series != null && Segments.isSetupDue(series, arguments.kind(), selection)) {
      beginSetup(series);
    } else {
      begin();
    }
    if (!advance()) {
      pool.progress().add(this);
    }
    return this;
  }

  @Override
  @CompilationRoot
  public boolean advance() {
    if ((stage != Stage.RUNNING && !awaitSegment()) || !executor.run()) {
      return false;
    }
    stage = Stage.IDLE;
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
    released = stage != Stage.IDLE;
    if (!released) {
      if (selection != pool.selection()) {
        rejoinPool();
      }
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
        && (ahead > 0
            || (ahead == 0
                && stage != Stage.IDLE
                && (stage != Stage.RUNNING || executor.mayMatch(context, subject))));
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
        && plannedRevision == selection.revision();
  }

  Schedule withBlocks(Region @Nullable [] send, Region @Nullable [] receive) {
    addBlocks(send, arguments.sendBlocks());
    addBlocks(receive, arguments.receiveBlocks());
    return this;
  }

  Schedule plan() {
    plan.clear();
    plan.useReduction(arguments.reduction());
    dispatcher.use(selection, series);
    plannedFor = series == null ? null : series.shared();
    if (selection.isChecking()) {
      ArgumentCheck.plan(plan, buffers, pool.planner(), arguments);
    }
    plan.useDigest(pool.planner().digest(arguments));
    pool.planner().plan(dispatcher, arguments);
    plan.await();
    algorithm = dispatcher.takeOutermostAlgorithm();
    plannedRevision = selection.revision();
    // The check's buffers are unbound with the program's, so its plan serves one call only.
    planned = !selection.isChecking();
    return this;
  }

  private void begin() {
    SharedCollective shared = series == null ? null : series.shared();
    if (shared != plannedFor || stage == Stage.MAKING_SEGMENT) {
      plan();
    }
    stage = Stage.RUNNING;
    pool.countStart(algorithm);
    executor.begin(
        tag,
        runs,
        order,
        refusal != null ? refusal : pool.messenger().revocationOf(pool.communicator()));
    if (shared != null) {
      executor.takeTurn(shared, call);
    }
  }

  /** It must be planned with the algorithms that were forced when it started. */
  private void postpone(Stage until) {
    stage = until;
    selection = selection.copy();
  }

  /** Its messages have the call's tag, and come before the call's own on every rank. */
  private void beginSetup(Series calls) {
    postpone(Stage.MAKING_SEGMENT);
    plan.clear();
    calls.planSetup(plan, buffers);
    executor.begin(tag, runs, ValueOrder.NATIVE, null);
  }

  /** Returns whether it is known if there is a segment, and the call's own plan has begun. */
  private boolean awaitSegment() {
    Series calls = Objects.requireNonNull(series);
    if (stage == Stage.MAKING_SEGMENT && executor.run()) {
      calls.finishSetup(executor.failure());
    }
    if (calls.isInSetup()) {
      return false;
    }
    begin();
    return true;
  }

  /** For one that was persistent, or had to wait for the segment. */
  private void rejoinPool() {
    if (persistent && series != null) {
      series.close();
    }
    persistent = false;
    planned = false;
    selection = pool.selection();
    series = pool.segments().seriesOf(arguments.kind());
  }

  private void addBlocks(Region @Nullable [] regions, Blocks blocks) {
    for (int i = 0; regions != null && i < regions.length; i++) {
      blocks.add(buffers.add(regions[i]), regions[i].size());
    }
  }
}

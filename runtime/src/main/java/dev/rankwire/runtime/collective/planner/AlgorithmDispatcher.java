package dev.rankwire.runtime.collective.planner;

import dev.rankwire.runtime.collective.allgather.BruckAllgather;
import dev.rankwire.runtime.collective.allgather.RingAllgather;
import dev.rankwire.runtime.collective.allgather.TwoLevelAllgather;
import dev.rankwire.runtime.collective.allreduce.HalvingDoublingAllreduce;
import dev.rankwire.runtime.collective.allreduce.RecursiveDoublingAllreduce;
import dev.rankwire.runtime.collective.allreduce.RingAllreduce;
import dev.rankwire.runtime.collective.allreduce.TwoLevelAllreduce;
import dev.rankwire.runtime.collective.alltoall.BruckAlltoall;
import dev.rankwire.runtime.collective.alltoall.LinearAlltoall;
import dev.rankwire.runtime.collective.alltoall.PairwiseAlltoall;
import dev.rankwire.runtime.collective.alltoall.SharedAlltoall;
import dev.rankwire.runtime.collective.alltoall.SlottedAlltoallv;
import dev.rankwire.runtime.collective.alltoall.TwoLevelAlltoall;
import dev.rankwire.runtime.collective.barrier.DisseminationBarrier;
import dev.rankwire.runtime.collective.barrier.LinearBarrier;
import dev.rankwire.runtime.collective.barrier.LinearFan;
import dev.rankwire.runtime.collective.barrier.TwoLevelBarrier;
import dev.rankwire.runtime.collective.broadcast.BinomialBroadcast;
import dev.rankwire.runtime.collective.broadcast.ScatterAllgatherBroadcast;
import dev.rankwire.runtime.collective.broadcast.TwoLevelBroadcast;
import dev.rankwire.runtime.collective.gather.BinomialGather;
import dev.rankwire.runtime.collective.gather.LinearGather;
import dev.rankwire.runtime.collective.gather.SlottedGatherv;
import dev.rankwire.runtime.collective.gather.TwoLevelGather;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.SharedStep.Kind;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.reduce.BinomialReduce;
import dev.rankwire.runtime.collective.reduce.RingReduce;
import dev.rankwire.runtime.collective.reduce.TwoLevelReduce;
import dev.rankwire.runtime.collective.reducescatter.ReduceThenScatter;
import dev.rankwire.runtime.collective.reducescatter.RingReduceScatter;
import dev.rankwire.runtime.collective.reducescatter.TwoLevelReduceScatter;
import dev.rankwire.runtime.collective.scan.ChainExscan;
import dev.rankwire.runtime.collective.scan.ChainScan;
import dev.rankwire.runtime.collective.scan.RecursiveDoublingScan;
import dev.rankwire.runtime.collective.scan.ShiftedExscan;
import dev.rankwire.runtime.collective.scan.TwoLevelScan;
import dev.rankwire.runtime.collective.scatter.BinomialScatter;
import dev.rankwire.runtime.collective.scatter.LinearScatter;
import dev.rankwire.runtime.collective.scatter.SlottedScatterv;
import dev.rankwire.runtime.collective.scatter.TwoLevelScatter;
import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.collective.shared.Series;
import dev.rankwire.runtime.collective.shared.SharedCollective;
import dev.rankwire.runtime.reduction.ExactSum;
import dev.rankwire.runtime.reduction.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Asks {@link AlgorithmSelection} which algorithm serves a collective, and has that one write its
 * steps. It also cuts long reductions into segments.
 */
public final class AlgorithmDispatcher implements Planner {
  /**
   * A long reduction runs in segments of this much for each member, so that what is combined is
   * still in the second-level cache when it is passed on, and scratch memory stays bounded.
   */
  private static final long SEGMENT_BYTES_PER_MEMBER = 512 * 1024;

  private static final long MAX_SEGMENT_BYTES = 8 * 1024 * 1024;

  /** The doubles of an exact sum that are held as accumulators at one time. */
  private static final long EXACT_SEGMENT_BYTES = 1024 * Double.BYTES;

  private final Plan plan;
  private AlgorithmSelection selection;
  private @Nullable Series series;
  private @Nullable Algorithm outermost;

  public AlgorithmDispatcher(Plan plan, AlgorithmSelection selection) {
    this.plan = plan;
    this.selection = selection;
  }

  /** For the plans that follow. They use the series' segment, if it has one. */
  public void use(AlgorithmSelection choices, @Nullable Series calls) {
    selection = choices;
    series = calls;
  }

  @Override
  public Plan plan() {
    return plan;
  }

  @Override
  public void barrier(Team team) {
    switch (choose(CollectiveKind.BARRIER, team, 0, null)) {
      case SHARED_MEMORY -> plan.shared(Kind.BARRIER);
      case TWO_LEVEL -> TwoLevelBarrier.plan(this, team.pods());
      case LINEAR -> LinearBarrier.plan(plan, team);
      default -> DisseminationBarrier.plan(plan, team);
    }
    plan.await();
  }

  @Override
  public void fanIn(Team pod) {
    if (isShared(CollectiveKind.BARRIER, pod, 0, null)) {
      plan.shared(Kind.FAN_IN);
    } else {
      LinearFan.in(plan, pod);
    }
    plan.await();
  }

  @Override
  public void fanOut(Team pod) {
    if (isShared(CollectiveKind.BARRIER, pod, 0, null)) {
      plan.shared(Kind.BROADCAST).on(PlanBuffers.RECEIVE, PlanBuffers.RECEIVE, 0, 0);
    } else {
      LinearFan.out(plan, pod);
    }
    plan.await();
  }

  @Override
  public void broadcast(Team team, long buffer, long bytes, int root) {
    long mark = plan.beginStage();
    switch (choose(CollectiveKind.BROADCAST, team, bytes, null)) {
      case SHARED_MEMORY -> plan.shared(Kind.BROADCAST).on(buffer, buffer, bytes, root);
      case TWO_LEVEL -> TwoLevelBroadcast.plan(this, team.pods(), buffer, bytes, root);
      case SCATTER_ALLGATHER -> ScatterAllgatherBroadcast.plan(plan, team, buffer, bytes, root);
      default -> BinomialBroadcast.plan(plan, team, buffer, bytes, root);
    }
    plan.endStage(mark);
  }

  @Override
  public void reduce(Team team, long in, long out, long bytes, int root) {
    inSegments(CollectiveKind.REDUCE, team, in, out, bytes, root);
  }

  @Override
  public void allreduce(Team team, long in, long out, long bytes) {
    inSegments(CollectiveKind.ALLREDUCE, team, in, out, bytes, team.me());
  }

  @Override
  public void scan(Team team, long in, long out, long bytes) {
    inSegments(CollectiveKind.SCAN, team, in, out, bytes, team.me());
  }

  @Override
  public void exscan(Team team, long in, long out, long bytes) {
    long step = segmentBytes(team, bytes);
    for (long at = 0; at == 0 || at < bytes; at += step) {
      long piece = Math.min(step, bytes - at);
      long mark = plan.beginStage();
      if (isChain(team, piece)) {
        ChainExscan.plan(plan, team, in + at, out + at, piece);
      } else {
        ShiftedExscan.plan(this, team, in + at, out + at, piece);
      }
      plan.endStage(mark);
    }
  }

  @Override
  public void reduceScatter(Team team, Blocks in, long out) {
    long mark = plan.beginStage();
    switch (choose(CollectiveKind.REDUCE_SCATTER, team, in.total(), plan.reduction())) {
      case TWO_LEVEL -> TwoLevelReduceScatter.plan(this, team.pods(), in, out);
      case RING -> RingReduceScatter.plan(plan, team, in, out);
      default -> ReduceThenScatter.plan(this, team, in, out);
    }
    plan.endStage(mark);
  }

  @Override
  public void gather(Team team, long in, long out, long bytes, int root) {
    long mark = plan.beginStage();
    switch (choose(CollectiveKind.GATHER, team, bytes, null)) {
      case TWO_LEVEL -> TwoLevelGather.plan(this, team, in, out, bytes, root);
      case BINOMIAL -> BinomialGather.plan(plan, team, in, out, bytes, root);
      default -> LinearGather.plan(plan, team, in, bytes, atRoot(team, out, bytes, root), root);
    }
    plan.endStage(mark);
  }

  @Override
  public void scatter(Team team, long in, long out, long bytes, int root) {
    long mark = plan.beginStage();
    switch (choose(CollectiveKind.SCATTER, team, bytes, null)) {
      case TWO_LEVEL -> TwoLevelScatter.plan(this, team, in, out, bytes, root);
      case BINOMIAL -> BinomialScatter.plan(plan, team, in, out, bytes, root);
      default -> LinearScatter.plan(plan, team, atRoot(team, in, bytes, root), out, bytes, root);
    }
    plan.endStage(mark);
  }

  @Override
  public void gatherv(Team team, long in, long bytes, Blocks out, int root) {
    long mark = plan.beginStage();
    switch (choose(CollectiveKind.GATHERV, team, 0, null)) {
      case SLOTTED -> SlottedGatherv.plan(this, team, in, bytes, out, root);
      default -> LinearGather.plan(plan, team, in, bytes, out, root);
    }
    plan.endStage(mark);
  }

  @Override
  public void scatterv(Team team, Blocks in, long out, long bytes, int root) {
    long mark = plan.beginStage();
    switch (choose(CollectiveKind.SCATTERV, team, 0, null)) {
      case SLOTTED -> SlottedScatterv.plan(this, team, in, out, bytes, root);
      default -> LinearScatter.plan(plan, team, in, out, bytes, root);
    }
    plan.endStage(mark);
  }

  @Override
  public void allgather(Team team, long in, long out, long bytes) {
    long mark = plan.beginStage();
    if (choose(CollectiveKind.ALLGATHER, team, team.size() * bytes, null)
        == Algorithm.SHARED_MEMORY) {
      plan.shared(Kind.ALLGATHER).on(in, out, bytes, 0);
    } else {
      allgather(team, in, plan.blocks(out, bytes, team.size()));
    }
    plan.endStage(mark);
  }

  @Override
  public void allgather(Team team, long in, Blocks out) {
    long mark = plan.beginStage();
    switch (choose(CollectiveKind.ALLGATHER, team, out.total(), null)) {
      case SHARED_MEMORY -> plan.shared(Kind.ALLGATHERV).on(in, in, 0, 0).received.set(out);
      case TWO_LEVEL -> TwoLevelAllgather.plan(this, team, in, out);
      case BRUCK -> BruckAllgather.plan(plan, team, in, out);
      default -> RingAllgather.plan(plan, team, in, out, Team.OUTSIDE);
    }
    plan.endStage(mark);
  }

  @Override
  public void alltoall(Team team, long in, long out, long bytes) {
    long mark = plan.beginStage();
    Algorithm algorithm = choose(CollectiveKind.ALLTOALL, team, bytes, null);
    switch (algorithm) {
      case TWO_LEVEL -> TwoLevelAlltoall.plan(this, team, in, out, bytes);
      case BRUCK -> BruckAlltoall.plan(plan, team, in, out, bytes);
      default -> {
        Blocks from = plan.blocks(in, bytes, team.size());
        exchange(algorithm, team, from, plan.blocks(out, bytes, team.size()));
      }
    }
    plan.endStage(mark);
  }

  @Override
  public void alltoallv(Team team, Blocks in, Blocks out) {
    long mark = plan.beginStage();
    Algorithm algorithm = choose(CollectiveKind.ALLTOALLV, team, 0, null);
    switch (algorithm) {
      case SLOTTED -> SlottedAlltoallv.plan(this, team, in, out);
      default -> exchange(algorithm, team, in, out);
    }
    plan.endStage(mark);
  }

  /** An all-to-all in which every block goes straight to its owner. */
  private void exchange(Algorithm algorithm, Team team, Blocks in, Blocks out) {
    if (algorithm == Algorithm.SHARED_MEMORY) {
      SharedAlltoall.plan(plan, in, out);
    } else if (algorithm == Algorithm.PAIRWISE || in.place(0) == out.place(0)) {
      PairwiseAlltoall.plan(plan, team, in, out);
    } else {
      LinearAlltoall.plan(plan, team, in, out);
    }
  }

  /** The first algorithm chosen since the last call, which names the collective as a whole. */
  public @Nullable Algorithm takeOutermostAlgorithm() {
    Algorithm taken = outermost;
    outermost = null;
    return taken;
  }

  private Algorithm choose(
      CollectiveKind kind, Team team, long bytes, @Nullable Reduction reduction) {
    Algorithm algorithm =
        isShared(kind, team, bytes, reduction)
            ? Algorithm.SHARED_MEMORY
            : selection.choose(kind, team, bytes, reduction);
    outermost = outermost == null ? algorithm : outermost;
    return algorithm;
  }

  private boolean isShared(
      CollectiveKind kind, Team team, long bytes, @Nullable Reduction reduction) {
    SharedCollective shared = series != null && series.team() == team ? series.shared() : null;
    return shared != null
        && bytes <= selection.maxSharedBytes(kind, team)
        && (reduction == null || shared.canApply(reduction));
  }

  /** Whether an exclusive scan runs as a chain, which cannot keep an exact sum's accumulators. */
  private boolean isChain(Team team, long bytes) {
    return team.size() > 1
        && !plan.reduction().isExactSum()
        && (choose(CollectiveKind.SCAN, team, bytes, plan.reduction()) == Algorithm.CHAIN
            || team.size() == 2);
  }

  private Blocks atRoot(Team team, long vector, long bytes, int root) {
    return plan.blocks(vector, bytes, team.me() == root ? team.size() : 0);
  }

  /** Never 0: an empty vector is one empty segment. */
  private long segmentBytes(Team team, long bytes) {
    long limit = Math.min(SEGMENT_BYTES_PER_MEMBER * team.size(), MAX_SEGMENT_BYTES);
    long unit = plan.reduction().unitBytes();
    return bytes <= limit ? limit : Math.max(unit, limit - limit % unit);
  }

  /** {@code root} is this member if all get a result. */
  private void inSegments(CollectiveKind kind, Team team, long in, long out, long bytes, int root) {
    Reduction reduction = plan.reduction();
    long step = reduction.isExactSum() ? EXACT_SEGMENT_BYTES : segmentBytes(team, bytes);
    for (long at = 0; at == 0 || at < bytes; at += step) {
      long piece = Math.min(step, bytes - at);
      long mark = plan.beginStage();
      if (reduction.isExactSum()) {
        exactSegment(kind, team, in + at, out + at, piece, root);
      } else {
        segment(kind, team, in + at, out + at, piece, root);
      }
      plan.endStage(mark);
    }
  }

  private void exactSegment(
      CollectiveKind kind, Team team, long in, long out, long bytes, int root) {
    Reduction onDoubles = plan.reduction();
    long wideBytes = bytes / Double.BYTES * ExactSum.BYTES;
    long accumulators = plan.scratch(wideBytes);
    plan.widen(in, accumulators, bytes);
    plan.useReduction(Reduction.ACCUMULATOR_SUM);
    inSegments(kind, team, accumulators, accumulators, wideBytes, root);
    plan.useReduction(onDoubles);
    if (team.me() == root) {
      plan.narrow(accumulators, out, bytes);
    }
  }

  private void segment(CollectiveKind kind, Team team, long in, long out, long bytes, int root) {
    if (team.size() == 1) {
      plan.copy(in, out, bytes);
      return;
    }
    Algorithm algorithm = choose(kind, team, bytes, plan.reduction());
    if (algorithm == Algorithm.SHARED_MEMORY) {
      // It combines in the order of the algorithm that messages would use, and so gets their bits.
      boolean ring = selection.choose(kind, team, bytes, plan.reduction()) == Algorithm.RING;
      Kind step = kind == CollectiveKind.REDUCE ? Kind.REDUCE : Kind.ALLREDUCE;
      plan.sharedReduction(step, team, in, out, bytes, root).ringOrder = ring;
      return;
    }
    switch (kind) {
      case ALLREDUCE -> allreduceSegment(algorithm, team, in, out, bytes);
      case REDUCE -> reduceSegment(algorithm, team, in, out, bytes, root);
      default -> scanSegment(algorithm, team, in, out, bytes);
    }
  }

  private void allreduceSegment(Algorithm algorithm, Team team, long in, long out, long bytes) {
    switch (algorithm) {
      case TWO_LEVEL -> TwoLevelAllreduce.plan(this, team.pods(), in, out, bytes);
      case RING -> RingAllreduce.plan(plan, team, in, out, bytes);
      case HALVING_DOUBLING -> HalvingDoublingAllreduce.plan(plan, team, in, out, bytes);
      default -> RecursiveDoublingAllreduce.plan(plan, team, in, out, bytes);
    }
  }

  private void reduceSegment(
      Algorithm algorithm, Team team, long in, long out, long bytes, int root) {
    switch (algorithm) {
      case TWO_LEVEL -> TwoLevelReduce.plan(this, team, in, out, bytes, root);
      case RING -> RingReduce.plan(plan, team, in, out, bytes, root);
      default -> BinomialReduce.plan(plan, team, in, out, bytes, root);
    }
  }

  private void scanSegment(Algorithm algorithm, Team team, long in, long out, long bytes) {
    switch (algorithm) {
      case TWO_LEVEL -> TwoLevelScan.plan(this, team.pods(), in, out, bytes);
      case CHAIN -> ChainScan.plan(plan, team, in, out, bytes);
      default -> RecursiveDoublingScan.plan(plan, team, in, out, bytes);
    }
  }
}

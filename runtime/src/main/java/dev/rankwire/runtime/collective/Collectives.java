package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.neighbour.Neighbourhood;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.planner.CollectiveArguments;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.reduction.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator. Each method returns a {@link Schedule} that has not started,
 * and which serves the blocking, nonblocking and persistent forms alike. Every rank must call them
 * in the same order.
 *
 * <p>A region is exactly the packed bytes that the call moves, and may be reused once the method
 * returns. A null {@code send} means "in place", as does a null {@code receive} at the root of a
 * scatter. What is not significant on a rank may be null. The caller has checked the arguments.
 */
public final class Collectives {

  private final int localSize;
  private final SchedulePool pool;

  /**
   * Make one for each communicator.
   *
   * @throws dev.rankwire.runtime.error.MpiFailure if a setting names an unknown algorithm
   */
  public Collectives(Rank rank, Communicator communicator) {
    this(rank, communicator, new AlgorithmSelection(rank.registry()));
  }

  Collectives(Rank rank, Communicator communicator, AlgorithmSelection selection) {
    Communicator local = communicator.local();
    localSize = (local == null ? communicator : local).size();
    pool = new SchedulePool(rank, communicator, selection);
  }

  /** No further collective will be made. Those that exist still work. */
  public void free() {
    pool.free();
  }

  public BlockingCollectives blocking() {
    return new BlockingCollectives(pool);
  }

  public Tuning tuning() {
    return new Tuning(this, pool);
  }

  public Schedule barrier() {
    return regular(CollectiveKind.BARRIER, null, null, null, 0);
  }

  public Schedule broadcast(@Nullable Region buffer, int root) {
    return regular(CollectiveKind.BROADCAST, null, buffer, null, root);
  }

  public Schedule reduce(
      @Nullable Region send, @Nullable Region receive, Reduction reduction, int root) {
    return regular(CollectiveKind.REDUCE, send, receive, reduction, root);
  }

  public Schedule allreduce(@Nullable Region send, Region receive, Reduction reduction) {
    return regular(CollectiveKind.ALLREDUCE, send, receive, reduction, 0);
  }

  public Schedule scan(@Nullable Region send, Region receive, Reduction reduction) {
    return regular(CollectiveKind.SCAN, send, receive, reduction, 0);
  }

  /** Rank 0's {@code receive} is left as it was. */
  public Schedule exscan(@Nullable Region send, @Nullable Region receive, Reduction reduction) {
    return regular(CollectiveKind.EXSCAN, send, receive, reduction, 0);
  }

  /** In place, {@code receive} is the whole vector, and the result replaces its start. */
  public Schedule reduceScatterBlock(@Nullable Region send, Region receive, Reduction reduction) {
    Schedule schedule = take(CollectiveKind.REDUCE_SCATTER, send, receive, reduction, 0);
    CollectiveArguments call = schedule.arguments();
    long bytes = call.operandBytes() / localSize;
    call.sendBlocks().addEvenly(call.operand(), bytes, bytes, localSize);
    return schedule.plan();
  }

  /** As {@link #reduceScatterBlock}, with a size for each rank of the local group. */
  public Schedule reduceScatter(
      @Nullable Region send, Region receive, long[] bytesPerRank, Reduction reduction) {
    Schedule schedule = take(CollectiveKind.REDUCE_SCATTER, send, receive, reduction, 0);
    Blocks blocks = schedule.arguments().sendBlocks();
    for (int rank = 0; rank < localSize; rank++) {
      blocks.add(schedule.arguments().operand() + blocks.total(), bytesPerRank[rank]);
    }
    return schedule.plan();
  }

  public Schedule gather(@Nullable Region send, @Nullable Region receive, int root) {
    return regular(CollectiveKind.GATHER, send, receive, null, root);
  }

  public Schedule scatter(@Nullable Region send, @Nullable Region receive, int root) {
    return regular(CollectiveKind.SCATTER, send, receive, null, root);
  }

  public Schedule allgather(@Nullable Region send, Region receive) {
    return regular(CollectiveKind.ALLGATHER, send, receive, null, 0);
  }

  public Schedule alltoall(@Nullable Region send, Region receive) {
    return regular(CollectiveKind.ALLTOALL, send, receive, null, 0);
  }

  public Schedule gatherv(@Nullable Region send, Region @Nullable [] receive, int root) {
    return take(CollectiveKind.GATHERV, send, null, null, root).withBlocks(null, receive).plan();
  }

  public Schedule scatterv(Region @Nullable [] send, @Nullable Region receive, int root) {
    return take(CollectiveKind.SCATTERV, null, receive, null, root).withBlocks(send, null).plan();
  }

  public Schedule allgatherv(@Nullable Region send, Region[] receive) {
    return take(CollectiveKind.ALLGATHERV, send, null, null, 0).withBlocks(null, receive).plan();
  }

  /** Also the w form, since each region has its own layout. */
  public Schedule alltoallv(Region @Nullable [] send, Region[] receive) {
    return take(CollectiveKind.ALLTOALLV, null, null, null, 0).withBlocks(send, receive).plan();
  }

  /** Every neighbourhood collective: a region for each destination, and one for each source. */
  public Schedule neighbourExchange(Neighbourhood neighbours, Region[] send, Region[] receive) {
    Schedule schedule = take(CollectiveKind.NEIGHBOUR_EXCHANGE, null, null, null, 0);
    schedule.arguments().setNeighbourhood(neighbours);
    return schedule.withBlocks(send, receive).plan();
  }

  /** Programs repeat their collectives, so a pooled schedule's last plan usually serves again. */
  private Schedule regular(
      CollectiveKind kind,
      @Nullable Region send,
      @Nullable Region receive,
      @Nullable Reduction reduction,
      int root) {
    Schedule schedule = pool.take(kind, CollectiveArguments.hashOf(send, receive, reduction, root));
    return schedule.bind(send, receive, reduction, root) ? schedule : schedule.plan();
  }

  private Schedule take(
      CollectiveKind kind,
      @Nullable Region send,
      @Nullable Region receive,
      @Nullable Reduction reduction,
      int root) {
    Schedule schedule = pool.take(kind, root);
    schedule.bind(send, receive, reduction, root);
    schedule.arguments().sendBlocks().clear();
    schedule.arguments().receiveBlocks().clear();
    return schedule;
  }
}

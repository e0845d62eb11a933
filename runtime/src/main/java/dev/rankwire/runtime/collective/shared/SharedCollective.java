package dev.rankwire.runtime.collective.shared;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Mismatch;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.reduction.Combiner;
import dev.rankwire.runtime.reduction.Reduction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of a pod in one segment, which calls use one after another. In its turn a call
 * runs {@link #enter}; then for each of its stages in the pod, a method that starts a collective
 * and {@link #advance} until that is done; and last {@link #leave}, even if it had no stage or
 * failed.
 *
 * <p>A null {@code send} means "in place". Regions are copied.
 */
public final class SharedCollective {
  /** As a root, stands for every member. */
  public static final int ALL = -1;

  /** In a flat pod, an allreduce is short while each member reads at most this much in all. */
  private static final long MAX_FLAT_READ_BYTES = 16 * 1024;

  /** A root may read more, since no other member then has to wait. */
  private static final long MAX_ROOT_READ_BYTES = 4 * MAX_FLAT_READ_BYTES;

  /** Reading so short a block from its owner would move a cache line that is mostly empty. */
  private static final long MAX_GATHERED_BLOCK_BYTES = SegmentLayout.LINE;

  private static final int POLLS_PER_LOOK = 8;

  private final Segment segment;
  private final Exchange exchange;
  private final PeerWatch watch;
  private final Roles roles;
  private final Region[] sent;
  private final Region[] received;
  private final Region partial;
  private final Region result = new Region();
  private final Combiner combiner;
  private final Blocks parts = new Blocks();
  private final int members;
  private final int me;
  private final boolean flat;
  private final long maxShortAllreduceBytes;
  private final long maxShortReduceBytes;
  private final long maxUnitBytes;
  private final int pollsBeforeWatching;

  private long call;
  private int digest;

  /** Of the whole call, because a wait counts one that only moves a piece as idle too. */
  private long polls;

  private @Nullable MpiFailure failure;

  /** What follows the present exchange. */
  private enum Next {
    NOTHING,
    /** Of {@link #result}, from member 0. */
    BROADCAST,
    /** Of the {@link #parts}, in the role {@link #gather}. */
    GATHER
  }

  private Next next = Next.NOTHING;
  private Role gather;

  /** Whether views other than this member's own hold a buffer. */
  private boolean viewsAll;

  SharedCollective(
      Rank rank, Team team, SegmentMemory memory, List<Locality> localities, long call, int tag) {
    SegmentLayout layout = memory.layout();
    this.call = call;
    members = team.size();
    me = team.me();
    segment = new Segment(memory.address(), layout, me);
    combiner = new Combiner(rank.messenger().blocks());
    exchange = new Exchange(memory.address(), layout, segment, team, combiner, rank.registry());
    watch = new PeerWatch(segment, rank.messenger(), team, tag);
    roles = new Roles(members, me, localities);
    gather = roles.allToOthers;
    sent = exchange.sent;
    received = exchange.received;
    long partialAddress = memory.address() + layout.part(me) + layout.partial();
    partial = new Region().wrapNative(partialAddress, SegmentLayout.PARTIAL_BYTES);
    flat = Roles.isFlat(members);
    maxShortAllreduceBytes =
        flat ? MAX_FLAT_READ_BYTES / (members - 1) : SegmentLayout.PARTIAL_BYTES;
    maxShortReduceBytes =
        flat
            ? Math.min(MAX_FLAT_READ_BYTES, MAX_ROOT_READ_BYTES / (members - 1))
            : SegmentLayout.PARTIAL_BYTES;
    maxUnitBytes = layout.pieceBytes();
    pollsBeforeWatching = rank.progress().pollsBeforeSleep() / 2;
  }

  /** The number of the call whose turn it is. */
  public long call() {
    return call;
  }

  /** The longest vector that a reduction does not cut into parts. No ring would combine it. */
  public long maxShortBytes(int root) {
    return root == ALL ? maxShortAllreduceBytes : maxShortReduceBytes;
  }

  public int members() {
    return members;
  }

  public int me() {
    return me;
  }

  /** An item must fit in a piece of a cell, and an exact sum must be widened first. */
  public boolean canApply(Reduction reduction) {
    return reduction.unitBytes() <= maxUnitBytes && !reduction.isExactSum();
  }

  public void enter(int argumentDigest) {
    digest = argumentDigest;
    polls = 0;
    exchange.enter(call, argumentDigest);
  }

  /** The byte order of the values that it moves, which a member with none takes from others. */
  public ValueOrder order() {
    return exchange.order();
  }

  public void setOrder(ValueOrder order) {
    exchange.setOrder(order);
  }

  /** Cost: flat, p - 1 lines; otherwise a line for each neighbour in the tree. */
  public void barrier() {
    if (flat) {
      exchange.begin(roles.allToOthers, false, 0);
    } else {
      fanIn();
      next = Next.BROADCAST;
    }
  }

  /** Ends on member 0 once all have started it. */
  public void fanIn() {
    exchange.begin(roles.fanIn, false, 0);
  }

  /** Cost: a copy out, and a copy in on the root and the inner members of the tree. */
  public void broadcast(Region buffer, int root) {
    sent[me].set(buffer);
    received[me].set(buffer);
    Role role = roles.broadcast(root);
    for (int parent : role.sources) {
      received[parent].set(buffer);
      viewsAll = true;
    }
    exchange.begin(role, false, buffer.size());
  }

  /**
   * A reduction of at most {@link #maxShortBytes}, to a root or to {@link #ALL}. Cost: a copy in;
   * then p - 1 combinations on whoever gets the result, or a tree of them and a broadcast.
   */
  public void reduceShort(
      @Nullable Region send, @Nullable Region receive, Reduction reduction, int root) {
    Region operand = send != null ? send : receive != null ? receive : partial;
    long bytes = operand.size();
    sent[me].set(operand);
    if (receive != null) {
      received[me].set(receive);
    } else {
      received[me].set(partial).slice(0, bytes);
    }
    if (root != ALL) {
      exchange.begin(roles.reduce(root), false, bytes);
    } else if (flat) {
      exchange.begin(roles.doubling, false, bytes);
    } else {
      exchange.begin(roles.doublingTree, false, bytes);
      result.set(received[me]);
      next = Next.BROADCAST;
    }
    exchange.combineWith(reduction, send == null);
  }

  /**
   * Each member combines one part of the vector, and then the root, or {@link #ALL}, copy the
   * parts. Cost: a copy in, one combination and a copy out, of the vector's length each.
   *
   * @param receive on a member that gets no result, room for its part
   * @param ringOrder whether to combine as a ring does, and not in rank order
   */
  public void reduceLong(
      @Nullable Region send, Region receive, Reduction reduction, int root, boolean ringOrder) {
    Region operand = send != null ? send : receive;
    boolean getsAll = root == ALL || root == me;
    parts.clear().addParts(0, operand.size(), reduction.unitBytes(), members);
    viewsAll = true;
    for (int member = 0; member < members; member++) {
      sent[member].set(operand).slice(parts.place(member), parts.bytes(member));
      received[member].set(receive).slice(getsAll ? parts.place(member) : 0, parts.bytes(member));
    }
    Role role = ringOrder ? roles.ring : root == ALL ? roles.doubling : roles.binomial;
    exchange.begin(role, true, parts.largest());
    exchange.combineWith(reduction, send == null);
    gather = root == ALL ? roles.allToOthers : roles.gather(root);
    next = Next.GATHER;
  }

  /** Cost: as {@link #allgatherv}, or a gather and a broadcast in trees. */
  public void allgather(@Nullable Region send, Region receive, long block) {
    if (flat || block > MAX_GATHERED_BLOCK_BYTES) {
      for (int member = 0; member < members; member++) {
        received[member].set(receive).slice(member * block, block);
      }
      sent[me].set(send != null ? send : received[me]);
      allgatherv(send == null);
      return;
    }
    if (send != null) {
      combiner.copy(send, 0, receive, me * block, block);
    }
    gatherInTree(receive, block);
    result.set(receive);
    next = Next.BROADCAST;
  }

  /** The view to set to what goes to a member, before {@link #alltoall} or {@link #allgatherv}. */
  public Region sentBlock(int member) {
    return sent[member];
  }

  /** The view to set to what comes from a member. */
  public Region receivedBlock(int member) {
    return received[member];
  }

  /** Sends the block at this member's own index. Cost: a copy of it in, and of the others out. */
  public void allgatherv(boolean inPlace) {
    viewsAll = true;
    long longest = 0;
    for (Region block : received) {
      longest = Math.max(longest, block.size());
    }
    exchange.begin(inPlace ? roles.allToOthers : roles.allToAll, false, longest);
  }

  /** It must be its call's last stage. Cost: a copy in and a copy out. */
  @CompilationRoot
  public void alltoall(boolean inPlace) {
    viewsAll = true;
    long longest = 0;
    for (int member = 0; member < members; member++) {
      longest = Math.max(longest, Math.max(sent[member].size(), received[member].size()));
    }
    exchange.begin(inPlace ? roles.allToOthers : roles.allToAll, true, longest);
  }

  /** Goes on until it would have to wait, and returns whether the collective is done or failed. */
  public boolean advance() {
    // Idle polls stay out of the rest, or the JIT would compile it for waiting, and then again.
    return (++polls > pollsBeforeWatching || !exchange.isStuck()) && resume();
  }

  /**
   * After an {@link #advance} that has to wait. A program that tests a request now and then would
   * take minutes to poll as often as a wait does before it watches its peer.
   */
  public void lookForFailure() {
    if (polls % POLLS_PER_LOOK == 0 && watch.knowsOfFailure(exchange.awaited())) {
      polls = Math.max(polls, pollsBeforeWatching);
    }
  }

  /** Why a stage of this call failed, or null. */
  public @Nullable MpiFailure failure() {
    return failure;
  }

  /** Ends this member's share in a call that went well in the segment. */
  @CompilationRoot
  public void leave() {
    segment.moveTo(Segment.firstRoundOf(++call));
    watch.wakeWatchers();
    exchange.count();
  }

  /** Ends its share in a call that has failed, or that needed no segment. */
  public void leaveEarly(@Nullable MpiFailure cause) {
    segment.showDigest(call, digest);
    if (cause != null) {
      PeerWatch.share(segment, cause);
    }
    failure = null;
    leave();
  }

  /** Before the segment is unmapped. A member that waits for this one then gets an error. */
  void leaveForGood() {
    watch.shareRevocation();
    segment.leaveForGood(call);
    watch.wakeWatchers();
  }

  @CompilationRoot
  private boolean resume() {
    try {
      if (!move() && (polls <= pollsBeforeWatching || !watchAndMove())) {
        return false;
      }
    } catch (RuntimeException | Error e) {
      failure = Mismatch.thrown(e);
      next = Next.NOTHING;
      result.clear();
    }
    watch.stop();
    clearViews();
    return true;
  }

  private boolean move() {
    while (true) {
      boolean moved = exchange.advance();
      boolean done = exchange.isDone();
      if (moved) {
        watch.wakeWatchers();
      }
      if (!done || next == Next.NOTHING) {
        return done;
      }
      beginNext();
    }
  }

  /** A member may have changed its flag just before it left or died, so the flag is read again. */
  private boolean watchAndMove() {
    int awaited = exchange.awaited();
    MpiFailure cause = watch.inspect(awaited, call, digest);
    if (cause == null) {
      return false;
    } else if (!exchange.advance() && exchange.awaited() == awaited) {
      throw cause;
    }
    watch.wakeWatchers();
    return move();
  }

  private void beginNext() {
    if (next == Next.BROADCAST) {
      broadcast(result, 0);
      result.clear();
    } else {
      sent[me].set(received[me]);
      exchange.begin(gather, false, parts.largest());
    }
    next = Next.NOTHING;
  }

  /** Each head passes its whole subtree's blocks on, in one round. */
  private void gatherInTree(Region receive, long block) {
    viewsAll = true;
    int end = roles.subtreeEnd;
    sent[me].set(received[me].set(receive).slice(me * block, (end - me) * block));
    int[] children = roles.gatherTree.sources;
    for (int i = children.length - 1; i >= 0; i--) {
      received[children[i]].set(receive).slice(children[i] * block, (end - children[i]) * block);
      end = children[i];
    }
    exchange.begin(roles.gatherTree, false, receive.size());
  }

  @CompilationRoot
  private void clearViews() {
    int end = viewsAll ? members : me + 1;
    for (int member = viewsAll ? 0 : me; member < end; member++) {
      sent[member].clear();
      received[member].clear();
    }
    viewsAll = false;
  }
}

package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.collective.plan.Step.Action;
import dev.rankwire.runtime.reduction.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's steps in a collective, in order. Sends and receives only start; {@link #await} waits
 * for them. Two ranks' messages match in the order in which both plans list them.
 *
 * <p>Steps name memory by "places" (see {@link PlanBuffers}), so a plan outlives the buffers that
 * it was made for. An empty transfer is a message too, so that a peer which expects more can report
 * the mismatch.
 */
public final class Plan {
  /**
   * Given as the size of a transfer, this leaves the transfer out, where 0 sends an empty message.
   */
  public static final long NONE = -1;

  private Step[] steps = new Step[8];
  private int length;

  /** The first step that no {@link #await} covers yet. */
  private int roundStart;

  private int lastSharedStep = -1;
  private long scratchInUse;
  private long scratchNeeded;
  private final List<Blocks> blockLists = new ArrayList<>();
  private int blockListsInUse;
  private @Nullable Reduction reduction;
  private int digest;

  public void clear() {
    length = 0;
    roundStart = 0;
    lastSharedStep = -1;
    scratchInUse = 0;
    scratchNeeded = 0;
    blockListsInUse = 0;
    digest = 0;
  }

  public int length() {
    return length;
  }

  public int capacity() {
    return steps.length;
  }

  public Step step(int index) {
    return steps[index];
  }

  /** The index of the last step in shared memory, or -1. */
  public int lastSharedStep() {
    return lastSharedStep;
  }

  public long scratchNeeded() {
    return scratchNeeded;
  }

  /** Sets the operation for the steps that follow. */
  public void useReduction(@Nullable Reduction operation) {
    reduction = operation;
  }

  /** Sets the {@link ArgumentDigest} that the following transfers carry and expect. */
  public void useDigest(int argumentDigest) {
    digest = argumentDigest;
  }

  public int digest() {
    return digest;
  }

  public Reduction reduction() {
    return Objects.requireNonNull(reduction);
  }

  /** Temporary memory, which lasts until the current stage ends. */
  public long scratch(long bytes) {
    long place = PlanBuffers.SCRATCH + scratchInUse;
    scratchInUse += (bytes + PlanBuffers.ALIGNMENT - 1) & -PlanBuffers.ALIGNMENT;
    scratchNeeded = Math.max(scratchNeeded, scratchInUse);
    return place;
  }

  /** An empty list, which lasts until the current stage ends. */
  public Blocks blocks() {
    if (blockListsInUse == blockLists.size()) {
      blockLists.add(new Blocks());
    }
    return blockLists.get(blockListsInUse++).clear();
  }

  /** The blocks of a vector that has {@code count} of one size. */
  public Blocks blocks(long vector, long blockBytes, int count) {
    return blocks().addEvenly(vector, blockBytes, blockBytes, count);
  }

  /**
   * Begins a stage, which may lie inside another, and returns the argument for {@link #endStage}.
   */
  public long beginStage() {
    return PlanBuffers.place(blockListsInUse, scratchInUse);
  }

  /** Waits for a stage's transfers, and takes back its scratch memory and lists. */
  public void endStage(long mark) {
    await();
    blockListsInUse = PlanBuffers.index(mark);
    scratchInUse = PlanBuffers.offset(mark);
  }

  public void send(Team team, int to, long place, long bytes) {
    if (bytes != NONE) {
      transfer(Action.SEND, team, to, bytes).left = place;
    }
  }

  public void receive(Team team, int from, long place, long bytes) {
    if (bytes != NONE) {
      transfer(Action.RECEIVE, team, from, bytes).out = place;
    }
  }

  /** Sends an empty message, for synchronization. */
  public void signal(Team team, int to) {
    transfer(Action.SEND, team, to, 0);
  }

  public void receiveSignal(Team team, int from) {
    transfer(Action.RECEIVE, team, from, 0);
  }

  /**
   * Receives an operand, sets {@code out} to its combination with {@code own}, and waits. The lower
   * member's operand goes on the left, so that two ranks that swap operands get the same bits.
   */
  public void receiveAndCombine(Team team, int from, long own, long out, long bytes) {
    boolean incomingFirst = from < team.me();
    long mark = beginStage();
    if (bytes > 0 && reduction().isStreamable() && !isBeingSent(out, bytes)) {
      Action action = incomingFirst ? Action.RECEIVE_LEFT : Action.RECEIVE_RIGHT;
      setOperands(transfer(action, team, from, bytes), own, own, out);
    } else {
      long incoming = scratch(bytes);
      receive(team, from, incoming, bytes);
      await();
      combine(incomingFirst ? incoming : own, incomingFirst ? own : incoming, out, bytes);
    }
    endStage(mark);
  }

  public void await() {
    if (roundStart < length) {
      add(Action.AWAIT, 0);
      roundStart = length;
    }
  }

  /** Copies between ranges that are apart, or does nothing if they are the same. */
  public void copy(long from, long to, long bytes) {
    if (from != to && bytes > 0) {
      move(Action.COPY, from, to, bytes);
    }
  }

  public void combine(long left, long right, long out, long bytes) {
    setOperands(add(Action.COMBINE, bytes), left, right, out);
  }

  /** Turns {@code bytes} of doubles into accumulators, which must lie in scratch memory. */
  public void widen(long doubles, long accumulators, long bytes) {
    move(Action.WIDEN, doubles, accumulators, bytes);
  }

  public void narrow(long accumulators, long doubles, long bytes) {
    move(Action.NARROW, accumulators, doubles, bytes);
  }

  public void packSlot(long block, long slot, long bytes) {
    move(Action.PACK_SLOT, block, slot, bytes);
  }

  /** Fails the collective unless the member has packed a block of this size. */
  public void unpackSlot(Team team, int member, long slot, long block, long bytes) {
    Step step = transfer(Action.UNPACK_SLOT, team, member, bytes);
    step.left = slot;
    step.out = block;
  }

  /** Adds a collective of the pod in shared memory, whose arguments the caller then sets. */
  public SharedStep shared(SharedStep.Kind kind) {
    await();
    lastSharedStep = length;
    Step step = add(Action.SHARED, 0);
    if (step.shared == null) {
      step.shared = new SharedStep();
    }
    step.shared.kind = kind;
    return step.shared;
  }

  /** A member other than the root gets scratch memory for its part of the vector. */
  public SharedStep sharedReduction(
      SharedStep.Kind kind, Team team, long in, long out, long bytes, int root) {
    long result = team.me() == root ? out : scratch(bytes / team.size() + reduction().unitBytes());
    SharedStep step = shared(kind).on(in, result, bytes, root);
    step.reduction = reduction();
    return step;
  }

  public void run(Runnable task) {
    add(Action.RUN, 0).task = task;
  }

  public void stopIfFailed() {
    add(Action.STOP_IF_FAILED, 0);
  }

  private boolean isBeingSent(long place, long bytes) {
    for (int i = roundStart; i < length; i++) {
      Step step = steps[i];
      if (step.action == Action.SEND
          && step.left < place + bytes
          && place < step.left + step.bytes) {
        return true;
      }
    }
    return false;
  }

  private void setOperands(Step step, long left, long right, long out) {
    step.left = left;
    step.right = right;
    step.out = out;
    step.reduction = reduction();
  }

  private void move(Action action, long from, long to, long bytes) {
    Step step = add(action, bytes);
    step.left = from;
    step.out = to;
  }

  private Step transfer(Action action, Team team, int member, long bytes) {
    Step step = add(action, bytes);
    step.communicator = team.communicator();
    step.peer = team.rankOf(member);
    // The two groups of an intercommunicator give different arguments, so their digests differ.
    // Messages between them are never cut or joined, so sizes alone show a mismatch.
    step.digest = team.communicator().local() == null ? digest : 0;
    return step;
  }

  private Step add(Action action, long bytes) {
    if (length == steps.length) {
      steps = Arrays.copyOf(steps, 2 * length);
    }
    if (steps[length] == null) {
      steps[length] = new Step();
    }
    Step step = steps[length++];
    step.action = action;
    step.bytes = bytes;
    step.left = PlanBuffers.SCRATCH;
    step.right = PlanBuffers.SCRATCH;
    step.out = PlanBuffers.SCRATCH;
    return step;
  }
}

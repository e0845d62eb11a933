package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.ArgumentDigest;
import dev.rankwire.runtime.collective.plan.Mismatch;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Slots;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.collective.shared.SharedCollective;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.MatchQueries;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.messaging.Transfer;
import dev.rankwire.runtime.reduction.Combiner;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan without ever blocking.
 *
 * <p>After a failure it still runs to the end, so that no peer waits for ever. It then touches no
 * buffer: it drops what arrives, and in place of data it sends an empty message with the digest
 * {@link ArgumentDigest#FAILED}. So the failure reaches every rank whose result depends on this
 * one. After the failure of a process it sends that error instead, so that those ranks get the same
 * error class, and can recover.
 */
final class PlanExecutor {
  private final Messenger messenger;
  private final Plan plan;
  private final PlanBuffers buffers;
  private final Combiner combiner;
  private final CombiningSink sink;
  private final StallDetector stallDetector;
  private final SharedSteps sharedSteps;
  private final Region view = new Region();

  /** The transfers that were not done at once, and the index of each one's step. */
  private Transfer[] pending = new Transfer[4];

  private int[] pendingSteps = new int[4];
  private int pendingCount;
  private int completedCount;
  private int next;
  private int tag;
  private int run;

  /**
   * The byte order of the values that it moves. A rank with no values takes it from its messages.
   */
  private ValueOrder order = ValueOrder.NATIVE;

  private @Nullable MpiFailure failure;

  /** The segment in which this run has yet to end its turn, and the number of its call there. */
  private @Nullable SharedCollective shared;

  private long call;
  private boolean entered;
  private boolean inSharedStep;

  PlanExecutor(Messenger messenger, Plan plan, PlanBuffers buffers, Combiner combiner) {
    this.messenger = messenger;
    this.plan = plan;
    this.buffers = buffers;
    this.combiner = combiner;
    stallDetector = new StallDetector(messenger);
    sharedSteps = new SharedSteps(buffers);
    sink = new CombiningSink(buffers, combiner);
  }

  /** With a {@code refusal} the run has failed already, and only tells the other ranks so. */
  void begin(int messageTag, int runNumber, ValueOrder own, @Nullable MpiFailure refusal) {
    if (order != own) { // It seldom changes, and storing a reference costs a write barrier.
      order = own;
    }
    run = runNumber;
    tag = messageTag;
    next = 0;
    failure = refusal != null ? refusal : buffers.reserveScratch(plan.scratchNeeded());
  }

  /**
   * After {@link #begin}, for a call of a series that has a segment, even if its plan uses none.
   */
  void takeTurn(SharedCollective segment, long callNumber) {
    shared = segment;
    call = callNumber;
    entered = false;
  }

  /** Goes on until it would have to wait, and returns whether it reached the end. */
  boolean run() {
    for (; next < plan.length(); next++) {
      Step step = plan.step(next);
      if (shared != null && !runInSegment(shared, step)) {
        return false;
      } else if (step.action == Step.Action.AWAIT) {
        if (pendingCount > 0 && !completePending()) {
          return false;
        }
      } else if (step.action == Step.Action.SEND) {
        Send send = send(step);
        if (!messenger.isSentAtOnce(send)) {
          track(send, step);
        }
      } else if (step.action.receives()) {
        track(messenger.receive(incoming(step), step.communicator, step.peer, tag), step);
      } else if (failure == null) {
        runLocalStep(step);
      } else if (step.action == Step.Action.STOP_IF_FAILED && !hasLostProcess()) {
        // All ranks see a mismatch, and stop here. Only some may have seen a death.
        break;
      }
    }
    view.clear();
    buffers.releaseScratch();
    return true;
  }

  /** Whether a transfer that would match a peer's is unfinished, or has yet to start. */
  boolean mayMatch(int context, MatchQueries.Subject subject) {
    for (int i = completedCount; i < pendingCount; i++) {
      if (!pending[i].isDone() && matches(plan.step(pendingSteps[i]), context, subject)) {
        return true;
      }
    }
    for (int i = next; i < plan.length(); i++) {
      if (matches(plan.step(i), context, subject)) {
        return true;
      }
    }
    return false;
  }

  private static boolean matches(Step step, int context, MatchQueries.Subject subject) {
    return (subject.sends() ? step.action.receives() : step.action == Step.Action.SEND)
        && step.communicator.context() == context
        && step.peer == subject.member()
        && step.digest == subject.digest();
  }

  /** The first thing that went wrong, or null. */
  @Nullable MpiFailure failure() {
    return failure;
  }

  /** Runs a step that is in shared memory, and ends the turn after the last such or a failure. */
  private boolean runInSegment(SharedCollective segment, Step step) {
    boolean isShared = step.action == Step.Action.SHARED;
    if (!isShared && next < plan.lastSharedStep()) {
      return true;
    } else if (segment.call() != call) {
      return false;
    } else if (!entered) {
      entered = true;
      segment.enter(plan.digest());
    }
    if (isShared && failure == null && !runSharedStep(segment, step)) {
      return false;
    }
    if (failure != null || !isShared) {
      shared = null;
      segment.leaveEarly(failure);
    } else if (next == plan.lastSharedStep()) {
      shared = null;
      segment.leave();
    }
    return true;
  }

  private boolean runSharedStep(SharedCollective segment, Step step) {
    if (!inSharedStep) {
      segment.setOrder(order);
      sharedSteps.start(step.shared, segment);
    }
    inSharedStep = !segment.advance();
    if (inSharedStep) {
      segment.lookForFailure();
    } else {
      order = segment.order();
      failure = segment.failure();
    }
    return !inSharedStep;
  }

  private boolean hasLostProcess() {
    return failure != null && failure.errorClass() == ErrorClass.PROC_FAILED;
  }

  private Send send(Step step) {
    if (hasLostProcess()) {
      return messenger.sendError(step.communicator, step.peer, tag);
    }
    Region data = outgoing(step);
    int digest = failure == null ? step.digest : ArgumentDigest.FAILED;
    return messenger.send(data, step.communicator, step.peer, tag, digest);
  }

  private Region outgoing(Step step) {
    return failure == null && step.bytes > 0 ? ordered(range(step.left, step.bytes)) : view.clear();
  }

  private Region incoming(Step step) {
    if (failure != null || step.bytes == 0) {
      return view.clear();
    }
    return ordered(step.action.combinesOnArrival() ? sink.open(step) : range(step.out, step.bytes));
  }

  private Region ordered(Region range) {
    return range.order() == order ? range : view.set(range).inOrder(order);
  }

  private Region range(long place, long bytes) {
    Region whole = buffers.region(place);
    return whole.size() == bytes ? whole : view.set(whole).slice(PlanBuffers.offset(place), bytes);
  }

  private void track(Transfer transfer, Step step) {
    if (transfer.isDone()) {
      complete(transfer, step);
      return;
    }
    if (pendingCount == pending.length) {
      pending = Arrays.copyOf(pending, 2 * pendingCount);
      pendingSteps = Arrays.copyOf(pendingSteps, 2 * pendingCount);
    }
    pending[pendingCount] = transfer;
    pendingSteps[pendingCount++] = next;
  }

  private boolean completePending() {
    for (; completedCount < pendingCount; completedCount++) {
      Step step = plan.step(pendingSteps[completedCount]);
      if (!pending[completedCount].isDone()) {
        stallDetector.onPoll(
            pending[completedCount], step, tag, run, failure != null && !hasLostProcess());
        return false;
      }
      stallDetector.reset();
      complete(pending[completedCount], step);
    }
    completedCount = 0;
    pendingCount = 0;
    return true;
  }

  private void complete(Transfer transfer, Step step) {
    MpiFailure mismatch = Mismatch.of(transfer, step);
    if (mismatch != null) {
      recordFailure(mismatch);
    } else if (step.bytes > 0 && transfer instanceof Receive receive && receive.order() != order) {
      mergeOrder(receive.order());
    }
    transfer.release();
  }

  private void mergeOrder(ValueOrder arrived) {
    order = order.and(arrived);
    if (order == ValueOrder.MIXED) {
      recordFailure(Mismatch.ofByteOrder());
    }
  }

  private void runLocalStep(Step step) {
    Region from = buffers.region(step.left);
    long fromAt = PlanBuffers.offset(step.left);
    Region to = buffers.region(step.out);
    long toAt = PlanBuffers.offset(step.out);
    try {
      switch (step.action) {
        case COPY -> combiner.copy(from, fromAt, to, toAt, step.bytes);
        case COMBINE -> {
          Region right = buffers.region(step.right);
          long rightAt = PlanBuffers.offset(step.right);
          combiner.combine(step.reduction, from, fromAt, right, rightAt, to, toAt, step.bytes);
        }
        case WIDEN -> combiner.widen(from, fromAt, to.address() + toAt, step.bytes);
        case NARROW -> combiner.narrow(from.address() + fromAt, to, toAt, step.bytes);
        case PACK_SLOT -> Slots.write(from, fromAt, step.bytes, to.address() + toAt);
        case UNPACK_SLOT -> {
          long sent = Slots.read(from.address() + fromAt, to, toAt, step.bytes);
          if (sent != step.bytes) {
            recordFailure(Mismatch.ofSize(step.peer, sent, step.bytes));
          }
        }
        case RUN -> step.task.run();
        default -> {}
      }
    } catch (RuntimeException | Error e) {
      recordFailure(Mismatch.thrown(e));
    }
  }

  private void recordFailure(MpiFailure cause) {
    if (failure == null) {
      failure = cause;
    }
  }
}

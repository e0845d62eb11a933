package dev.rankwire.runtime.window;

import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CheckedSteps;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.transport.RemoteMemory;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ranks of one window: messages to them, and what is known of their failures. */
final class WindowGroup {
  // The tags of the window's own communicator.
  static final int REQUEST = 0;
  static final int REPLY = 1;
  static final int GRANT = 2;
  static final int POSTED = 3;
  static final int COMPLETED = 4;
  private static final int FIRST_LONG_ACCESS = 5;

  /** Far more than one origin can start while its oldest is still under way at a live target. */
  private static final int LONG_ACCESS_TAGS = 1 << 28;

  private static final long FAILURE_CHECK_PERIOD_NANOS = Duration.ofMillis(10).toNanos();

  final Progress progress;
  final Allocations allocations;

  private final Messenger messenger;
  private final Membership membership;
  private final Communicator communicator;
  private final Region nothing = new Region();
  private long failuresCheckedAt = System.nanoTime();
  private boolean anyFailed;

  /** Once a wait has been given up, a late message for it could pass for that of a later one. */
  private boolean waitAbandoned;

  WindowGroup(Messenger messenger, Progress progress, Membership membership) {
    this.messenger = messenger;
    this.progress = progress;
    allocations = new Allocations(messenger.blocks());
    this.membership = membership;
    communicator = membership.communicator();
    communicator.markInternal();
  }

  /** The tag of what a long access sends to its target. The next is that of what comes back. */
  static int tagOfLongAccess(long number) {
    return FIRST_LONG_ACCESS + 2 * (int) (number % LONG_ACCESS_TAGS);
  }

  int self() {
    return communicator.rank();
  }

  int size() {
    return communicator.size();
  }

  boolean sharesPod(int member) {
    return communicator.podOf(member) == communicator.podOf(self());
  }

  Collectives collectives() {
    return membership.collectives();
  }

  /** Runs a collective of the window to its end, and throws its failure. */
  void run(Supplier<Schedule> collective) {
    raise(finish(collective.get().start()));
  }

  CheckedSteps steps() {
    return new CheckedSteps(membership, this::run, CheckedSteps.OwnFailure.AS_ON_OTHER_RANKS);
  }

  Send send(Region data, int member, int tag) {
    return messenger.send(data, communicator, member, tag);
  }

  /** An empty message. */
  Send signal(int member, int tag) {
    return send(nothing, member, tag);
  }

  Receive receive(Region buffer, int member, int tag) {
    return messenger.receive(buffer, communicator, member, tag);
  }

  Receive expectSignal(int member, int tag) {
    return receive(nothing, member, tag);
  }

  void cancel(Receive receive) {
    messenger.cancel(receive);
    receive.release();
  }

  @Nullable RemoteMemory remoteMemoryOf(int member) {
    return messenger.linkTo(communicator, member).remoteMemory();
  }

  /**
   * Whether to stop waiting for an operation that needs other members to call MPI. Once any member
   * has failed, the others may have left the window for good, and a window has no revoke by which
   * they could say so.
   */
  boolean isDoneOrAbandoned(Operation operation) {
    return operation.isDone() || hasAnyFailed();
  }

  /** Waits until an operation {@link #isDoneOrAbandoned}, releases it, and returns its failure. */
  @Nullable MpiFailure finish(Operation operation) {
    for (int idle = 0; !isDoneOrAbandoned(operation); ) {
      idle = progress.step(idle);
    }
    waitAbandoned |= !operation.isDone();
    MpiFailure failure = waitAbandoned ? processFailure() : operation.failure();
    if (operation instanceof Receive receive) {
      messenger.cancel(receive);
    }
    operation.release();
    return failure;
  }

  @Nullable MpiFailure barrier() {
    return waitAbandoned ? processFailure() : finish(collectives().barrier().start());
  }

  @Nullable MpiFailure failureOf(int member) {
    return messenger.failureOf(communicator, member);
  }

  /** Has the transport watch a member that is reached without any message. */
  void watch(int member) {
    messenger.linkTo(communicator, member);
  }

  /** Checks all members at most once a period, so the answer may be that much out of date. */
  boolean hasAnyFailed() {
    long now = System.nanoTime();
    if (!anyFailed && now - failuresCheckedAt >= FAILURE_CHECK_PERIOD_NANOS) {
      failuresCheckedAt = now;
      anyFailed = IntStream.range(0, size()).anyMatch(member -> failureOf(member) != null);
    }
    return anyFailed;
  }

  private MpiFailure processFailure() {
    return new MpiFailure(
        ErrorClass.PROC_FAILED,
        "a rank of the window has failed, so its calls that wait for other ranks do");
  }

  static void raise(@Nullable MpiFailure failure) {
    if (failure != null) {
      throw failure;
    }
  }

  static @Nullable MpiFailure first(@Nullable MpiFailure earlier, @Nullable MpiFailure later) {
    return earlier != null ? earlier : later;
  }
}

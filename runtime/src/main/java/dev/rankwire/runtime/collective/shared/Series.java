package dev.rankwire.runtime.collective.shared;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.rank.Rank;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls that every rank starts in the same order, and their segment: a communicator's collectives
 * of one kind, or the starts of one persistent collective. Nothing here depends on a call's
 * arguments, so even ranks that disagree on those make the segment in the same call.
 */
public final class Series {
  /** A segment takes as long to make as hundreds of short calls, and many series are short. */
  public static final int CALLS_WITHOUT_SEGMENT = 16;

  private final Rank rank;
  private final Team team;
  private final CollectiveKind kind;
  private final int wakeUpTag;
  private long started;
  private long firstCall;
  private @Nullable SegmentSetup setup;
  private @Nullable SegmentMemory memory;
  private @Nullable SharedCollective shared;
  private @Nullable Runnable atEnd;

  /**
   * @param team the communicator's ranks in this pod, which {@link #fits}
   * @param wakeUpTag one that no other message of the communicator's collectives has
   */
  public Series(Rank rank, Team team, CollectiveKind kind, int wakeUpTag) {
    this.rank = rank;
    this.team = team;
    this.kind = kind;
    this.wakeUpTag = wakeUpTag;
  }

  public static boolean fits(Team team) {
    return team.size() <= SegmentLayout.MAX_MEMBERS;
  }

  public Team team() {
    return team;
  }

  /** Returns the number of the call that starts, from 1. */
  public long start() {
    return ++started;
  }

  /** Whether it has not tried to make its segment. There is one try. */
  public boolean awaitsSetup() {
    return firstCall == 0;
  }

  /** Whether so many calls have started that a segment is worth making. */
  public boolean isLong() {
    return started > CALLS_WITHOUT_SEGMENT;
  }

  /** Adds the steps that make the segment. {@link #finishSetup} must follow their run. */
  public void planSetup(Plan plan, PlanBuffers buffers) {
    firstCall = started;
    setup = new SegmentSetup(rank, team, kind);
    setup.plan(plan, buffers);
  }

  public void finishSetup(@Nullable MpiFailure failure) {
    memory = Objects.requireNonNull(setup).finish(failure, firstCall);
    setup = null;
    if (memory != null) {
      shared =
          new SharedCollective(
              rank, team, memory, SegmentSetup.localities(memory), firstCall, wakeUpTag);
      atEnd = this::unmapIfIdle;
      rank.atEnd(atEnd);
    }
  }

  /** While this holds, later calls cannot know how they will run. */
  public boolean isInSetup() {
    return setup != null;
  }

  /** Null unless it has a segment. */
  public @Nullable SharedCollective shared() {
    return shared;
  }

  /** The same, but also null if a call that started now would have to wait for its turn. */
  public @Nullable SharedCollective sharedIfIdle() {
    return shared != null && shared.call() > started ? shared : null;
  }

  /** Once no call runs, and none will start. */
  public void close() {
    if (shared != null && atEnd != null) {
      rank.cancelAtEnd(atEnd);
      shared.leaveForGood();
      unmap();
    }
  }

  /** When the rank ends, another of its threads may still wait in a call, and read the segment. */
  private void unmapIfIdle() {
    if (sharedIfIdle() != null) {
      unmap();
    }
  }

  private void unmap() {
    Objects.requireNonNull(memory).close();
    shared = null;
    memory = null;
  }
}

package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.planner.CommunicatorPlanner;
import dev.rankwire.runtime.collective.planner.IntercommPlanner;
import dev.rankwire.runtime.collective.planner.IntracommPlanner;
import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.collective.shared.SharedCollective;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.MatchQueries;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.reduction.Combiner;
import dev.rankwire.runtime.registry.MemoryBudget;
import dev.rankwire.runtime.registry.Registry;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A communicator's idle schedules, and what all its schedules share. */
@SuppressWarnings("EnumOrdinal") // Plain tables, because every collective starts here.
final class SchedulePool implements MatchQueries.Responder {
  private static final int IDLE_PER_KIND = 16;

  /** A cached schedule is at most this large, and is not counted in {@link #idleBytes}. */
  private static final long MAX_CACHED_BYTES = 64 * 1024;

  /** A plan serves one set of arguments, so the cache is indexed by their hash, modulo this. */
  private static final int CACHE_ENTRIES = 8;

  /**
   * The idle schedules of one kind. One in the cache stays there while it runs, since clearing a
   * bit costs less than storing a reference.
   */
  private static final class FreeList {
    final ArrayDeque<Schedule> others = new ArrayDeque<>(0);
    final @Nullable Schedule[] cache = new Schedule[CACHE_ENTRIES];

    /** A bit for each entry of the cache that is idle. */
    int idleMask;
  }

  private final Messenger messenger;
  private final Progress progress;
  private final Registry registry;
  private final Communicator communicator;
  private final AlgorithmSelection selection;
  private final Combiner combiner;
  private final FreeList[] freeLists = new FreeList[CollectiveKind.values().length];
  private final Tags tags = new Tags();
  private final Segments segments;

  /** Weak, because a program need not free its requests. {@link Progress} keeps those that run. */
  private final Set<Schedule> schedules = Collections.newSetFromMap(new WeakHashMap<>());

  /** The plans of idle schedules keep at most this much heap between them. */
  private final long idleLimit;

  private long idleBytes;

  /** The schedules that have not been released, and the calls that run without one. */
  private int taken;

  private boolean freed;
  private @Nullable CommunicatorPlanner planner;

  private long started;

  /** From 1, and 0 for none: storing a reference would cost a write barrier. */
  private int lastAlgorithm;

  SchedulePool(Rank rank, Communicator communicator, AlgorithmSelection selection) {
    this.messenger = rank.messenger();
    this.progress = rank.progress();
    this.registry = rank.registry();
    this.communicator = communicator;
    this.selection = selection;
    segments = new Segments(rank, this);
    combiner = new Combiner(messenger.blocks());
    idleLimit = MemoryBudget.of(registry).idleBytes() / 2;
    for (int kind = 0; kind < freeLists.length; kind++) {
      freeLists[kind] = new FreeList();
    }
  }

  Schedule take(CollectiveKind kind, int argumentHash) {
    int index = argumentHash & (CACHE_ENTRIES - 1);
    Schedule schedule = takeAt(kind, index);
    schedule.cacheIndex = index;
    return schedule;
  }

  private Schedule takeAt(CollectiveKind kind, int index) {
    taken++;
    FreeList list = freeLists[kind.ordinal()];
    if ((list.idleMask & (1 << index)) != 0) {
      list.idleMask &= ~(1 << index);
      return Objects.requireNonNull(list.cache[index]);
    }
    Schedule schedule = list.others.pollLast();
    if (schedule == null) {
      schedule = new Schedule(this, kind);
      schedules.add(schedule);
      return schedule;
    }
    idleBytes -= schedule.footprint();
    return schedule;
  }

  void release(Schedule schedule) {
    taken--;
    unregisterIfUnused();
    FreeList list = freeLists[schedule.arguments().kind().ordinal()];
    boolean small = schedule.footprint() <= MAX_CACHED_BYTES;
    int index = schedule.cacheIndex;
    if (list.cache[index] == null && small) {
      list.cache[index] = schedule;
    }
    if (list.cache[index] == schedule) {
      if (small) {
        list.idleMask |= 1 << index;
        return;
      }
      list.cache[index] = null;
    }
    if (list.others.size() < IDLE_PER_KIND && idleBytes + schedule.footprint() <= idleLimit) {
      list.others.add(schedule);
      idleBytes += schedule.footprint();
    }
  }

  void free() {
    freed = true;
    unregisterIfUnused();
  }

  @Override
  public boolean mayMatch(int context, MatchQueries.Subject subject) {
    return tags.liesAhead(subject.tag())
        || schedules.stream().anyMatch(schedule -> schedule.mayMatch(context, subject));
  }

  private void unregisterIfUnused() {
    if (freed && taken == 0 && planner != null) {
      segments.close();
      for (int context : contexts()) {
        messenger.matchQueries().unregister(context);
      }
    }
  }

  /** Where this rank receives the messages of these collectives. */
  private int[] contexts() {
    Communicator local = Objects.requireNonNullElse(communicator.local(), communicator);
    return new int[] {communicator.collective().context(), local.collective().context()};
  }

  int nextTag(CollectiveKind kind) {
    // Ranks that disagree on the kind must still hear each other's check.
    return tags.next(selection.isChecking() ? CollectiveKind.BARRIER : kind);
  }

  int nextPersistentTag() {
    return tags.nextPersistent();
  }

  /** Created on first use, because it takes time in proportion to the communicator's size. */
  CommunicatorPlanner planner() {
    if (planner == null) {
      Communicator local = communicator.local();
      planner =
          local == null
              ? new IntracommPlanner(Team.of(communicator.collective()))
              : new IntercommPlanner(
                  Team.of(local.collective()), Team.remote(communicator.collective()));
      for (int context : contexts()) {
        messenger.matchQueries().register(context, this);
      }
    }
    return planner;
  }

  /** {@code algorithm} is null where there was nothing to choose. */
  void countStart(@Nullable Algorithm algorithm) {
    started++;
    lastAlgorithm = Algorithm.numberOf(algorithm);
    if (algorithm != null) {
      registry.add(algorithm.counter(), 1);
    }
  }

  /** The segment in which a blocking collective can run at once with no schedule, or null. */
  @Nullable SharedCollective idleSegment(CollectiveKind kind, long bytes) {
    return messenger.isRevoked(communicator) ? null : segments.idle(kind, bytes);
  }

  /** Counts such a collective as a schedule would, since other ranks may run it with one. */
  void countBlockingStart(CollectiveKind kind) {
    taken++;
    tags.next(kind);
    segments.countStart(kind);
    countStart(Algorithm.SHARED_MEMORY);
  }

  /** Another thread may have freed the communicator while the call waited. */
  void countBlockingEnd() {
    taken--;
    unregisterIfUnused();
  }

  Segments segments() {
    return segments;
  }

  long started() {
    return started;
  }

  int lastAlgorithm() {
    return lastAlgorithm;
  }

  Messenger messenger() {
    return messenger;
  }

  Communicator communicator() {
    return communicator;
  }

  Progress progress() {
    return progress;
  }

  AlgorithmSelection selection() {
    return selection;
  }

  Combiner combiner() {
    return combiner;
  }
}

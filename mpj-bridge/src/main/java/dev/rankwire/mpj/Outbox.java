package dev.rankwire.mpj;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/**
 * The sends that go on after their call has returned. In MPJ Express these arrive even if their
 * sender makes no further call, so a thread advances those that the program has left alone.
 */
final class Outbox {
  /** Beyond this, a send is no longer eager. */
  private static final long MAX_BYTES = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);

  /** What a send takes besides its data. */
  private static final int OVERHEAD_BYTES = 256;

  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(50);
  private static final int IDLE_TICKS_BEFORE_PARKING = 500;

  /** How many sends are looked at in one go, since each look is a poll. */
  private static final int BATCH = 64;

  /** One send, and the copy that it reads. */
  final class Entry {
    final Request request;

    /** Whether the program's wait is a wait for the request, which must therefore stay active. */
    final boolean awaited;

    private final @Nullable Object copy;
    private final long charge;
    private final long startTick = tick;
    private boolean finished;

    private Entry(Request request, boolean awaited, @Nullable Object copy, long bytes) {
      this.request = request;
      this.awaited = awaited;
      this.copy = copy;
      this.charge = bytes + OVERHEAD_BYTES;
    }

    /** Frees its copy if it has finished, and says whether it has. */
    boolean poll() {
      synchronized (Outbox.this) {
        if (!finished && (awaited ? request.getStatus() != null : request.test())) {
          finished = true;
          heldBytes -= charge;
          copies.release(copy);
        }
        return finished;
      }
    }
  }

  final CopyPool copies = new CopyPool();

  private final Deque<Entry> entries = new ArrayDeque<>();
  private long heldBytes;
  private long tick;
  private @Nullable Thread thread;
  private boolean parked;
  private @Nullable RuntimeException failure;

  /** If the outbox is full, the entry is {@link Entry#awaited} even if it is {@code eager}. */
  synchronized Entry add(Request request, boolean eager, @Nullable Object copy, long bytes) {
    dropFinished();
    // Polling sooner would keep short sends from being written together.
    if (entries.size() > BATCH || heldBytes > MAX_BYTES / 8) {
      pollSome(2);
    }
    Entry entry = new Entry(request, !eager || heldBytes > MAX_BYTES, copy, bytes);
    entries.add(entry);
    heldBytes += entry.charge;
    if (thread == null) {
      thread = Thread.ofPlatform().daemon().name("rankwire-mpj-sends").start(this::advance);
    } else if (parked) {
      parked = false;
      LockSupport.unpark(thread);
    }
    return entry;
  }

  /** Gives up the sends that nobody has received, and throws the failure of any other. */
  synchronized void clear() {
    for (Entry entry : entries) {
      if (!entry.poll()) {
        entry.request.free();
      }
    }
    entries.clear();
    heldBytes = 0;
    if (failure != null) {
      throw failure;
    }
  }

  private void dropFinished() {
    while (!entries.isEmpty() && entries.element().finished) {
      entries.remove();
    }
  }

  /** Takes turns, so that a send which is never received holds up no other. */
  private void pollSome(int unfinished) {
    for (int left = Math.min(unfinished, entries.size()); left > 0 && !entries.isEmpty(); ) {
      Entry entry = entries.remove();
      if (!entry.poll()) {
        entries.add(entry);
        left--;
      }
    }
  }

  private void advance() {
    for (int idleTicks = 0; ; ) {
      boolean parks;
      boolean leftAlone;
      synchronized (this) {
        tick++;
        leftAlone = pollIfLeftAlone();
        idleTicks = entries.isEmpty() ? idleTicks + 1 : 0;
        parks = idleTicks > IDLE_TICKS_BEFORE_PARKING;
        parked = parks;
      }
      if (leftAlone) {
        pollWhileDataMoves();
      }
      LockSupport.parkNanos(parks ? Long.MAX_VALUE : TICK_NANOS);
    }
  }

  /** A second thread's first call makes every later call dearer, so most programs see none. */
  private boolean pollIfLeftAlone() {
    dropFinished();
    if (entries.isEmpty() || tick - entries.element().startTick <= 2) {
      return false;
    }
    try {
      pollSome(BATCH);
    } catch (RuntimeException e) {
      failure = failure == null ? e : failure;
    }
    return true;
  }

  /** A long message takes many polls, with short pauses in which its receiver makes room. */
  @SuppressWarnings("ThreadPriorityCheck") // A yield hands the core to the receiver.
  private void pollWhileDataMoves() {
    for (long moved = System.nanoTime(); System.nanoTime() - moved < PAUSE_NANOS; ) {
      synchronized (this) {
        if (entries.isEmpty()) {
          return;
        } else if (World.poll()) {
          moved = System.nanoTime();
        }
      }
      Thread.yield();
    }
  }
}

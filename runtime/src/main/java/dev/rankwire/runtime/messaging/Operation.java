package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import java.lang.foreign.MemorySegment.Scope;
import org.jspecify.annotations.Nullable;

/** Something that {@code Progress} finishes. It is read and written under the progress lock. */
public abstract class Operation {
  private boolean done;
  private @Nullable MpiFailure failure;

  // The arenas that it holds open. No operation has more than two of the program's buffers.
  private @Nullable Scope firstHeld;
  private @Nullable Scope secondHeld;

  public final boolean isDone() {
    return done;
  }

  /** Why a finished operation failed, or null if it succeeded. */
  public final @Nullable MpiFailure failure() {
    return failure;
  }

  /**
   * Gives the operation up; the caller must not touch it again. One that is not done still runs to
   * its end, and only then is reused.
   */
  public abstract void release();

  /** Holds an arena open until it is done. The caller has a hold of its own meanwhile. */
  public final Operation holding(@Nullable Scope arena) {
    if (arena != null && !done) {
      secondHeld = firstHeld;
      firstHeld = ArenaHolds.acquire(arena);
    }
    return this;
  }

  public final boolean holdsArena() {
    return firstHeld != null;
  }

  /** For when nothing touches the program's buffers any more. */
  final void releaseArenas() {
    if (firstHeld != null) {
      ArenaHolds.release(firstHeld);
      ArenaHolds.release(secondHeld);
      firstHeld = null;
      secondHeld = null;
    }
  }

  protected final void complete() {
    releaseArenas();
    done = true;
  }

  protected final void fail(MpiFailure cause) {
    failure = cause;
    complete();
  }

  /** Makes a finished operation ready for another run. */
  protected final void reset() {
    done = false;
    failure = null;
  }
}

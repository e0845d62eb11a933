package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import org.jspecify.annotations.Nullable;

/** Something that {@link Progress} finishes. It is read and written under the progress lock. */
public abstract class Operation {
  private boolean done;
  private @Nullable MpiFailure failure;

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

  protected final void complete() {
    done = true;
  }

  protected final void fail(MpiFailure cause) {
    failure = cause;
    done = true;
  }

  /** Makes a finished operation ready for another run. */
  protected final void reset() {
    done = false;
    failure = null;
  }
}

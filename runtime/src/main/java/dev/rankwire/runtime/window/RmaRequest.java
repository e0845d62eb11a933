package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import org.jspecify.annotations.Nullable;

/** Done once an access no longer needs the origin's buffers. */
public final class RmaRequest extends Operation {
  /** The unfinished pieces of the operation. The call that starts it counts as one. */
  private int pieces = 1;

  private @Nullable MpiFailure firstFailure;

  @Override
  public void release() {}

  void addPiece() {
    pieces++;
  }

  void finishPiece(@Nullable MpiFailure failure) {
    if (firstFailure == null) {
      firstFailure = failure;
    }
    if (--pieces > 0) {
      return;
    }
    if (firstFailure == null) {
      complete();
    } else {
      fail(firstFailure);
    }
  }
}

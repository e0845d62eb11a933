package dev.rankwire.runtime.messaging;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Spare objects, so that the steady state allocates nothing. Beyond its limit it drops them. */
public final class Pool<T> {
  private static final int LIMIT = 16 * 1024;

  private @Nullable Object[] spares = new Object[64];
  private int count;

  /** The spare given last, or null if there is none. */
  @SuppressWarnings("unchecked")
  public @Nullable T take() {
    // The slot is not cleared, which saves a write barrier when the same object comes back.
    return count == 0 ? null : (T) spares[--count];
  }

  public void give(T spare) {
    if (count == spares.length) {
      if (count == LIMIT) {
        return;
      }
      spares = Arrays.copyOf(spares, count * 2);
    }
    if (spares[count] != spare) {
      spares[count] = spare;
    }
    count++;
  }
}

package dev.rankwire.runtime.memory;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.MemorySegment.Scope;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The one rule for a program's memory: its arena is held open for as long as the runtime, a peer or
 * a device may touch it. Meanwhile {@code Arena.close} throws, as it does during the JDK's own I/O.
 *
 * <p>A hold is taken on the program's thread, in the call that is given the buffer, since a
 * confined arena allows no other. Nothing below that call checks a lifetime.
 */
public final class ArenaHolds {
  private ArenaHolds() {}

  /**
   * Takes a hold, given a {@link Region#scope}.
   *
   * @return what to {@link #release} exactly once: null for memory that nobody can close
   * @throws MpiFailure if the arena is closed, or confined to another thread
   */
  public static @Nullable Scope acquire(@Nullable Scope scope) {
    return scope == null ? null : acquireIfCloseable(scope);
  }

  /** Ends a hold, on any thread. */
  public static void release(@Nullable Scope held) {
    if (held != null) {
      JdkInternals.release(held);
    }
  }

  /** Does work that has finished with the buffers when it returns. */
  public static void during(Collection<Region> buffers, Runnable work) {
    @Nullable Scope[] held = new Scope[buffers.size()];
    try {
      int count = 0;
      for (Region buffer : buffers) {
        held[count++] = acquire(buffer.scope());
      }
      work.run();
    } finally {
      for (Scope scope : held) {
        release(scope);
      }
    }
  }

  /** The packed bytes of a program's buffer, in memory of their own. */
  public static Region copyOf(Region data) {
    Scope held = acquire(data.scope());
    try {
      return data.copy();
    } finally {
      release(held);
    }
  }

  static MpiFailure closed() {
    return new MpiFailure(
        ErrorClass.BUFFER,
        "the buffer's arena is closed; close it only after the buffer's last use");
  }

  private static @Nullable Scope acquireIfCloseable(Scope scope) {
    if (!JdkInternals.isCloseable(scope)) {
      return null;
    }
    try {
      JdkInternals.acquire(scope);
      return scope;
    } catch (WrongThreadException e) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "the buffer's arena is confined to another thread; make the call there, or use Arena.ofShared",
          e);
    } catch (IllegalStateException e) {
      throw scope.isAlive()
          ? new MpiFailure(
              ErrorClass.BUFFER,
              "the JDK cannot keep the buffer's arena open; use Arena.ofShared",
              e)
          : closed();
    }
  }
}

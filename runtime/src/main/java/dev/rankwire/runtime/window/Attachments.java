package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.MemorySegment.Scope;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The buffers that make up this rank's segment, each at a displacement. Only a dynamic window has
 * more than one. No displacement is given out twice, so a stale one reaches nothing. Each buffer's
 * arena is held open while it is attached.
 */
public final class Attachments {
  /** Buffers start at multiples of this, and at least this far apart. */
  private static final long GAP = 64;

  private final NavigableMap<Long, Region> byStart = new TreeMap<>();
  private final IdentityHashMap<Object, Long> starts = new IdentityHashMap<>();
  private final IdentityHashMap<Object, @Nullable Scope> held = new IdentityHashMap<>();
  private long next;

  Attachments() {}

  /** Adds {@code memory}, which {@code buffer} names from now on. */
  public void attach(Object buffer, Region memory) {
    if (starts.containsKey(buffer)) {
      throw new MpiFailure(ErrorClass.RMA_ATTACH, "the buffer is already attached");
    }
    held.put(buffer, ArenaHolds.acquire(memory.scope()));
    starts.put(buffer, next);
    byStart.put(next, memory);
    next += Math.ceilDiv(memory.size(), GAP) * GAP + GAP;
  }

  public void detach(Object buffer) {
    byStart.remove(startOf(buffer));
    starts.remove(buffer);
    ArenaHolds.release(held.remove(buffer));
  }

  void detachAll() {
    List.copyOf(starts.keySet()).forEach(this::detach);
  }

  public long startOf(Object buffer) {
    Long start = starts.get(buffer);
    if (start == null) {
      throw new MpiFailure(
          ErrorClass.BASE,
          "the buffer is not attached; give the very object that attach was given");
    }
    return start;
  }

  /**
   * Makes {@code view} the segment from its start up to {@code high}, of which only the bytes from
   * {@code low} may be touched. Returns false unless one buffer holds those.
   */
  boolean view(Region view, long low, long high) {
    Map.Entry<Long, Region> entry = byStart.floorEntry(low);
    if (entry == null || high - entry.getKey() > entry.getValue().size()) {
      return false;
    }
    view.set(entry.getValue()).select(-entry.getKey(), null, high);
    return true;
  }
}

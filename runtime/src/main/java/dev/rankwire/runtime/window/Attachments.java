package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.Runs;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Pointer;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.MemorySegment.Scope;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The buffers that make up this rank's segment, each at a displacement. Only a dynamic window has
 * more than one. No displacement is given out twice, so a stale one reaches nothing. Each buffer's
 * arena is held open while it is attached. The displacement of a {@link Pointer} is its address, as
 * C expects.
 */
public final class Attachments {
  /** Buffers start at multiples of this, and at least this far apart. */
  private static final long GAP = 64;

  private final NavigableMap<Long, Region> byStart = new TreeMap<>();
  private final IdentityHashMap<Object, Long> starts = new IdentityHashMap<>();
  private final IdentityHashMap<Object, @Nullable Scope> held = new IdentityHashMap<>();
  private long next;
  private boolean hasPointers;

  /** The addresses of attached pointers that have no bytes. One may be attached many times. */
  private final List<Long> empty = new ArrayList<>();

  Attachments() {}

  /** Adds {@code memory}, which {@code buffer} names from now on. */
  public void attach(Object buffer, Region memory) {
    if (buffer instanceof Pointer pointer) {
      attachAt(pointer.address(), memory);
      return;
    } else if (starts.containsKey(buffer)) {
      throw new MpiFailure(ErrorClass.RMA_ATTACH, "the buffer is already attached");
    }
    held.put(buffer, ArenaHolds.acquire(memory.scope()));
    starts.put(buffer, next);
    byStart.put(next, memory);
    next += Math.ceilDiv(memory.size(), GAP) * GAP + GAP;
  }

  public void detach(Object buffer) {
    if (buffer instanceof Pointer pointer) {
      detachAt(pointer.address());
      return;
    }
    byStart.remove(startOf(buffer));
    starts.remove(buffer);
    ArenaHolds.release(held.remove(buffer));
  }

  private void attachAt(long address, Region memory) {
    Map.Entry<Long, Region> below = byStart.lowerEntry(address + memory.size());
    if (memory.size() == 0) {
      empty.add(address);
    } else if (below != null && below.getKey() + below.getValue().size() > address) {
      throw new MpiFailure(
          ErrorClass.RMA_ATTACH,
          "the memory at 0x%x overlaps what is attached at 0x%x"
              .formatted(address, below.getKey()));
    } else {
      byStart.put(address, memory);
      hasPointers = true;
    }
  }

  private void detachAt(long address) {
    if (!empty.remove((Long) address) && byStart.remove(address) == null) {
      throw new MpiFailure(ErrorClass.BASE, "no memory is attached at 0x%x".formatted(address));
    }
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

  /**
   * As {@link #view}, for an access that spans several pointers' memory. Returns false unless every
   * byte of its runs is attached.
   */
  boolean viewAcross(Region view, long high, Consumer<Runs.Visitor> runs) {
    if (!hasPointers) {
      return false;
    }
    boolean[] attached = {true};
    runs.accept(
        (start, length, stride, count) -> {
          for (long turn = 0; turn < count && attached[0]; turn++) {
            attached[0] = holds(start + turn * stride, length);
          }
        });
    view.wrapNative(0, high);
    return attached[0];
  }

  private boolean holds(long start, long length) {
    for (long at = start; at < start + length; ) {
      Map.Entry<Long, Region> entry = byStart.floorEntry(at);
      if (entry == null
          || entry.getValue().address() != entry.getKey()
          || at >= entry.getKey() + entry.getValue().size()) {
        return false;
      }
      at = entry.getKey() + entry.getValue().size();
    }
    return true;
  }
}

package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.memory.IndexedCopy;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.StridedCopy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The runs of bytes that one item of a datatype covers, as a tree of loops. The factories merge
 * runs that touch and loops that continue each other, and a loop is one node whatever its count.
 *
 * <p>One or two loops around a run are copied by one call of {@link StridedCopy}, and a list of
 * runs by one of {@link IndexedCopy}. Only deeper trees, and ranges that cut an item, recurse.
 */
sealed interface CopyPlan {
  /** The packed bytes. */
  long size();

  CopyPlan shifted(long bytes);

  /**
   * Copies {@code length} packed bytes, after the first {@code skip}, between {@code address} and
   * the item at displacement {@code base} of the buffer.
   */
  void copy(Region buffer, boolean pack, long base, long skip, long address, long length);

  /**
   * Copies whole items that lie {@code stride} apart in the buffer, and {@code step} when packed.
   * Items that overlap are written in their order.
   */
  default void copyEach(
      Region buffer, boolean pack, long base, long stride, long address, long step, int items) {
    for (int i = 0; i < items; i++) {
      copy(buffer, pack, base + i * stride, 0, address + i * step, size());
    }
  }

  static CopyPlan repeat(long count, long stride, CopyPlan body) {
    if (count == 0 || body.size() == 0) {
      return Run.EMPTY;
    } else if (count == 1) {
      return body;
    } else if (body instanceof Run run && run.size() == stride) {
      return new Run(run.offset(), count * stride);
    } else if (body instanceof Loop inner && inner.count() * inner.stride() == stride) {
      return repeat(count * inner.count(), inner.stride(), inner.body());
    }
    return new Loop(count, stride, body, count * body.size());
  }

  static CopyPlan sequence(List<CopyPlan> plans) {
    List<CopyPlan> parts = new ArrayList<>();
    for (CopyPlan plan : plans) {
      if (plan.size() == 0) {
        continue;
      }
      if (plan instanceof Run next
          && !parts.isEmpty()
          && parts.getLast() instanceof Run last
          && last.offset() + last.size() == next.offset()) {
        parts.set(parts.size() - 1, new Run(last.offset(), last.size() + next.size()));
      } else {
        parts.add(plan);
      }
    }
    if (parts.size() <= 1) {
      return parts.isEmpty() ? Run.EMPTY : parts.getFirst();
    }
    long[] starts = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      starts[i + 1] = starts[i] + parts.get(i).size();
    }
    return new Sequence(parts.toArray(CopyPlan[]::new), starts);
  }

  record Run(long offset, long size) implements CopyPlan {
    static final Run EMPTY = new Run(0, 0);

    @Override
    public CopyPlan shifted(long bytes) {
      return new Run(offset + bytes, size);
    }

    @Override
    public void copy(Region buffer, boolean pack, long base, long skip, long address, long length) {
      buffer.copyRaw(pack, base + offset + skip, address, length);
    }

    @Override
    public void copyEach(
        Region buffer, boolean pack, long base, long stride, long address, long step, int items) {
      StridedCopy.copy(buffer, pack, base + offset, stride, address, step, size, items);
    }
  }

  record Loop(long count, long stride, CopyPlan body, long size) implements CopyPlan {
    /** A body is copied part by part for this many turns, whose lines stay in the cache. */
    private static final int TURNS_AT_ONCE = 128;

    @Override
    public CopyPlan shifted(long bytes) {
      return new Loop(count, stride, body.shifted(bytes), size);
    }

    @Override
    public void copy(Region buffer, boolean pack, long base, long skip, long address, long length) {
      if (length == size && count <= TURNS_AT_ONCE) {
        body.copyEach(buffer, pack, base, stride, address, body.size(), (int) count);
      } else {
        copyRange(buffer, pack, base, skip, address, length);
      }
    }

    @Override
    public void copyEach(
        Region buffer, boolean pack, long base, long apart, long address, long step, int items) {
      if (body instanceof Run run && count <= TURNS_AT_ONCE) {
        long first = base + run.offset();
        long bytes = run.size();
        StridedCopy.copyRows(
            buffer, pack, first, stride, address, bytes, bytes, (int) count, apart, step, items);
      } else {
        CopyPlan.super.copyEach(buffer, pack, base, apart, address, step, items);
      }
    }

    private void copyRange(
        Region buffer, boolean pack, long base, long skip, long address, long length) {
      long step = body.size();
      long at = base + skip / step * stride;
      long done = 0;
      if (skip % step != 0) {
        done = Math.min(length, step - skip % step);
        body.copy(buffer, pack, at, skip % step, address, done);
        at += stride;
      }
      long whole = (length - done) / step;
      copyWhole(buffer, pack, at, address + done, whole);
      done += whole * step;
      if (done < length) {
        body.copy(buffer, pack, at + whole * stride, 0, address + done, length - done);
      }
    }

    private void copyWhole(Region buffer, boolean pack, long base, long address, long turns) {
      long step = body.size();
      int most = body instanceof Run ? Integer.MAX_VALUE : TURNS_AT_ONCE;
      for (long done = 0; done < turns; done += most) {
        int some = (int) Math.min(most, turns - done);
        body.copyEach(
            buffer, pack, base + done * stride, stride, address + done * step, step, some);
      }
    }
  }

  final class Sequence implements CopyPlan {
    final long offset;
    final CopyPlan[] parts;

    /** Where each part starts in the stream, and last the size of them all. */
    final long[] starts;

    /** With fewer items, starting a loop for each part costs more than it saves. */
    private static final int MIN_ITEMS_BY_PART = 8;

    /** Present if every part is a run. */
    private final @Nullable IndexedCopy runs;

    /** Items that lie at least this far apart do not overlap. */
    private final long reach;

    private Sequence(CopyPlan[] parts, long[] starts) {
      long[] displacements = new long[parts.length];
      long low = Long.MAX_VALUE;
      long high = Long.MIN_VALUE;
      int found = 0;
      while (found < parts.length && parts[found] instanceof Run run) {
        displacements[found++] = run.offset();
        low = Math.min(low, run.offset());
        high = Math.max(high, run.offset() + run.size());
      }
      this.offset = 0;
      this.parts = parts;
      this.starts = starts;
      runs = found == parts.length ? new IndexedCopy(displacements, starts) : null;
      reach = runs == null ? Long.MAX_VALUE : high - low;
    }

    private Sequence(Sequence other, long offset) {
      this.offset = offset;
      parts = other.parts;
      starts = other.starts;
      runs = other.runs;
      reach = other.reach;
    }

    @Override
    public long size() {
      return starts[parts.length];
    }

    @Override
    public CopyPlan shifted(long bytes) {
      return new Sequence(this, offset + bytes);
    }

    @Override
    public void copy(Region buffer, boolean pack, long base, long skip, long address, long length) {
      long end = skip + length;
      long packed = address - skip;
      for (int i = partAt(skip); skip < end; ) {
        if (runs != null && skip == starts[i] && end >= starts[i + 1]) {
          int stop = partAt(end);
          runs.copy(buffer, pack, base + offset, packed + skip, i, stop);
          i = stop;
        } else {
          long piece = Math.min(end, starts[i + 1]) - skip;
          parts[i].copy(buffer, pack, base + offset, skip - starts[i], packed + skip, piece);
          i++;
        }
        skip = starts[i];
      }
    }

    /** The part that holds a packed byte, or their number for the byte after the last. */
    int partAt(long position) {
      if (position == 0 || position == size()) {
        return position == 0 ? 0 : parts.length;
      }
      int found = Arrays.binarySearch(starts, position);
      return found >= 0 ? found : -found - 2;
    }

    @Override
    public void copyEach(
        Region buffer, boolean pack, long base, long stride, long address, long step, int items) {
      if (items < MIN_ITEMS_BY_PART || (!pack && Math.abs(stride) < reach)) {
        CopyPlan.super.copyEach(buffer, pack, base, stride, address, step, items);
        return;
      }
      for (int i = 0; i < parts.length; i++) {
        parts[i].copyEach(buffer, pack, base + offset, stride, address + starts[i], step, items);
      }
    }
  }
}

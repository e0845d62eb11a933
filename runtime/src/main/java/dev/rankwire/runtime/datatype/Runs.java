package dev.rankwire.runtime.datatype;

import org.jspecify.annotations.Nullable;

/** Says where the bytes of a datatype's items lie, for a caller that has no buffer to copy. */
public final class Runs {
  /** Takes runs in the order of the packed stream. */
  public interface Visitor {
    /** {@code count} runs of {@code length} bytes each, which start {@code stride} apart. */
    void visit(long start, long length, long stride, long count);
  }

  private Runs() {}

  /** Visits {@code length} packed bytes, after the first {@code skip}, of items at {@code base}. */
  public static void visit(TypeMap type, long base, long skip, long length, Visitor visitor) {
    if (length > 0) {
      long items = Math.ceilDiv(skip + length, type.size());
      visit(CopyPlan.repeat(items, type.extent(), type.plan()), base, skip, length, visitor);
    }
  }

  /** Whether each byte of any number of items lies after the byte before it. */
  public static boolean ascend(TypeMap type) {
    return type.size() == 0
        || (type.extent() >= type.trueExtent() && ascendingSpan(type.plan()) != null);
  }

  private static void visit(CopyPlan plan, long base, long skip, long length, Visitor visitor) {
    switch (plan) {
      case CopyPlan.Run run -> visitor.visit(base + run.offset() + skip, length, 0, 1);
      case CopyPlan.Loop loop -> visitLoop(loop, base, skip, length, visitor);
      case CopyPlan.Sequence sequence -> {
        long end = skip + length;
        for (int i = sequence.partAt(skip); sequence.starts[i] < end; i++) {
          long from = Math.max(skip, sequence.starts[i]);
          long piece = Math.min(end, sequence.starts[i + 1]) - from;
          visit(
              sequence.parts[i], base + sequence.offset, from - sequence.starts[i], piece, visitor);
        }
      }
    }
  }

  private static void visitLoop(
      CopyPlan.Loop loop, long base, long skip, long length, Visitor visitor) {
    long step = loop.body().size();
    long end = skip + length;
    for (long at = skip; at < end; ) {
      long origin = base + at / step * loop.stride();
      long turns = (end - at) / step;
      if (at % step == 0 && turns > 1 && loop.body() instanceof CopyPlan.Run run) {
        visitor.visit(origin + run.offset(), step, loop.stride(), turns);
        at += turns * step;
      } else {
        long piece = Math.min(end - at, step - at % step);
        visit(loop.body(), origin, at % step, piece, visitor);
        at += piece;
      }
    }
  }

  /** The bounds of a plan, or null if its bytes do not ascend. */
  private static @Nullable Bounds ascendingSpan(CopyPlan plan) {
    return switch (plan) {
      case CopyPlan.Run run -> new Bounds(run.offset(), run.offset() + run.size());
      case CopyPlan.Loop loop -> {
        Bounds body = ascendingSpan(loop.body());
        yield body == null || loop.stride() < body.length()
            ? null
            : body.repeated(0, loop.count(), loop.stride());
      }
      case CopyPlan.Sequence sequence -> {
        Bounds all = null;
        for (CopyPlan part : sequence.parts) {
          Bounds next = ascendingSpan(part);
          if (next == null || (all != null && next.low() < all.high())) {
            yield null;
          }
          all = next.union(all);
        }
        yield all == null ? null : all.repeated(sequence.offset, 1, 0);
      }
    };
  }
}

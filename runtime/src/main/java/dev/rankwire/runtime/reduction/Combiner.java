package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import java.util.Objects;

/**
 * Applies reductions to regions. Most loops run over primitive arrays: one over a memory segment is
 * three times slower, and sixty times once it has seen several kinds of segment. So other memory is
 * staged through arrays, in pieces that stay in the first-level cache.
 *
 * <p>For one thread at a time.
 */
@SuppressWarnings("EnumOrdinal") // A plain table of staging arrays.
public final class Combiner {
  private static final int PIECE_BYTES = 8192;
  private static final int USER_PIECE_BYTES = 64 * 1024;

  /** Two arrays for each kind of element, made on first use. */
  private final Region[] stages = new Region[2 * Element.values().length];

  private final BlockAllocator blocks;
  private final Region spare = new Region();
  private final Region userIn = new Region();
  private final Region userInOut = new Region();

  /** One that keeps no native memory for reuse, and so has nothing to free. */
  public Combiner() {
    this(new BlockAllocator(0));
  }

  /** It holds none of the allocator's memory between calls. */
  public Combiner(BlockAllocator blocks) {
    this.blocks = blocks;
  }

  /** Sets {@code inOut} to {@code in op inOut}. */
  public void combine(Reduction reduction, Region in, Region inOut) {
    combine(reduction, in, 0, inOut, 0, inOut, 0, inOut.size());
  }

  /**
   * Sets a range of {@code out} to {@code left op right}. The output is either apart from an
   * operand, or the same region object at the same offset.
   */
  public void combine(
      Reduction reduction,
      Region left,
      long leftAt,
      Region right,
      long rightAt,
      Region out,
      long outAt,
      long bytes) {
    if (bytes <= reduction.maxUncheckedBytes()
        && left.isUnchecked()
        && right.isUnchecked()
        && out.isUnchecked()) {
      Operator operator = reduction.operator();
      UncheckedLoops.combine(
          operator, reduction.operand(), left, leftAt, right, rightAt, out, outAt, bytes);
    } else {
      combineInPieces(reduction, left, leftAt, right, rightAt, out, outAt, bytes);
    }
  }

  @CompilationRoot
  private void combineInPieces(
      Reduction reduction,
      Region left,
      long leftAt,
      Region right,
      long rightAt,
      Region out,
      long outAt,
      long bytes) {
    UserOperation user = reduction.userOperation();
    long unit = reduction.unitBytes();
    long limit = user == null ? PIECE_BYTES : USER_PIECE_BYTES;
    long step = bytes <= limit ? bytes : Math.max(unit, limit - limit % unit);
    for (long done = 0; done < bytes; done += step) {
      long piece = Math.min(step, bytes - done);
      if (user == null) {
        combinePiece(
            reduction, left, leftAt + done, right, rightAt + done, out, outAt + done, (int) piece);
      } else if (out == right && outAt == rightAt) {
        callUser(user, left, leftAt + done, out, outAt + done, piece);
      } else {
        Block block = blocks.allocate(piece);
        try {
          right.copyTo(rightAt + done, spare.wrapNative(block.address(), piece), 0, piece);
          callUser(user, left, leftAt + done, spare, 0, piece);
          spare.copyTo(0, out, outAt + done, piece);
        } finally {
          blocks.free(block);
        }
      }
    }
  }

  /** Turns {@code bytes} of doubles into {@link ExactSum} accumulators at a native address. */
  public void widen(Region doubles, long at, long address, long bytes) {
    Block block = blocks.allocate(Double.BYTES);
    long value = block.address();
    for (long i = 0; i < bytes / Double.BYTES; i++) {
      doubles.read(at + i * Double.BYTES, value, Double.BYTES);
      double addend = Double.longBitsToDouble(NativeMemory.getLong(value));
      ExactSum.widen(addend, address + i * ExactSum.BYTES);
    }
    blocks.free(block);
  }

  /** Rounds accumulators at a native address into {@code bytes} of doubles. */
  public void narrow(long address, Region doubles, long at, long bytes) {
    Block block = blocks.allocate(Double.BYTES);
    long value = block.address();
    for (long i = 0; i < bytes / Double.BYTES; i++) {
      double sum = ExactSum.narrow(address + i * ExactSum.BYTES);
      NativeMemory.putLong(value, Double.doubleToRawLongBits(sum));
      doubles.write(at + i * Double.BYTES, value, Double.BYTES);
    }
    blocks.free(block);
  }

  /** As {@link Region#copyTo}, which would allocate a staging area between unlike heap regions. */
  public void copy(Region from, long fromAt, Region to, long toAt, long bytes) {
    if ((from.isUnchecked() && to.isUnchecked())
        || from.address() != 0
        || to.address() != 0
        || (from.array() != null && to.array() != null && from.element() == to.element())) {
      from.copyTo(fromAt, to, toAt, bytes);
      return;
    }
    Block block = blocks.allocate(PIECE_BYTES);
    long staging = block.address();
    for (long done = 0; done < bytes; done += PIECE_BYTES) {
      long piece = Math.min(PIECE_BYTES, bytes - done);
      from.read(fromAt + done, staging, piece);
      to.write(toAt + done, staging, piece);
    }
    blocks.free(block);
  }

  private void combinePiece(
      Reduction reduction,
      Region left,
      long leftAt,
      Region right,
      long rightAt,
      Region out,
      long outAt,
      int bytes) {
    Element element = reduction.element();
    int length = (bytes + element.bytes() - 1) >> element.shift();
    int index = bytes == length << element.shift() ? arrayIndex(out, outAt, element) : -1;
    long leftAddress = NativeSums.addressFor(reduction, left, leftAt);
    long rightAddress = NativeSums.addressFor(reduction, right, rightAt);
    if (index >= 0) {
      Object target = arrayOf(out);
      Object a = arrayIndex(left, leftAt, element) == index ? left.array() : null;
      Object b = arrayIndex(right, rightAt, element) == index ? right.array() : null;
      if (leftAddress != 0 && b != null) {
        NativeSums.addArray(left, leftAddress, b, target, index, length);
        return;
      } else if (rightAddress != 0 && a != null) {
        NativeSums.addArray(right, rightAddress, a, target, index, length);
        return;
      }
      // The output's own array can stand in for one operand, unless it holds the other.
      if (a == null && b != null && b != target) {
        copy(left, leftAt, out, outAt, bytes);
        a = target;
      } else if (b == null && a != null && a != target) {
        copy(right, rightAt, out, outAt, bytes);
        b = target;
      }
      if (a != null && b != null) {
        reduction.apply(a, b, target, index, index + length);
        return;
      }
    }
    Region b = stage(element, 1, length);
    Object result = arrayOf(b);
    if (leftAddress != 0 && rightAddress != 0) {
      NativeSums.add(left, leftAddress, right, rightAddress, result, length);
    } else if (leftAddress != 0) {
      copy(right, rightAt, b, 0, bytes);
      NativeSums.addArray(left, leftAddress, result, result, 0, length);
    } else if (rightAddress != 0) {
      copy(left, leftAt, b, 0, bytes);
      NativeSums.addArray(right, rightAddress, result, result, 0, length);
    } else {
      Region a = stage(element, 0, length);
      copy(left, leftAt, a, 0, bytes);
      copy(right, rightAt, b, 0, bytes);
      reduction.apply(arrayOf(a), result, result, 0, length);
    }
    copy(b, 0, out, outAt, bytes);
  }

  private void callUser(
      UserOperation user, Region in, long inAt, Region inOut, long inOutAt, long bytes) {
    try {
      user.combine(userIn.set(in).slice(inAt, bytes), userInOut.set(inOut).slice(inOutAt, bytes));
    } finally {
      userIn.clear();
      userInOut.clear();
    }
  }

  private Region stage(Element element, int which, int length) {
    int slot = 2 * element.ordinal() + which;
    if (stages[slot] == null || stages[slot].size() >> element.shift() < length) {
      // A combiner may serve a single short call, so only one that has grown takes a whole piece.
      int capacity = stages[slot] == null ? length : PIECE_BYTES >> element.shift();
      stages[slot] = Region.of(element.newArray(capacity));
    }
    return stages[slot];
  }

  /** Where an offset falls in the region's array of such elements, or -1 if it has none. */
  private static int arrayIndex(Region region, long at, Element element) {
    long offset = region.arrayOffset() + at;
    boolean usable =
        region.array() != null
            && region.element() == element
            && (offset & (element.bytes() - 1)) == 0;
    return usable ? (int) (offset >> element.shift()) : -1;
  }

  private static Object arrayOf(Region region) {
    return Objects.requireNonNull(region.array());
  }
}

package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Layout;
import dev.rankwire.runtime.memory.Pointer;
import dev.rankwire.runtime.memory.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** An immutable datatype. Every size, bound and displacement is in bytes. */
public final class TypeMap implements Layout {
  private final CopyPlan plan;
  private final TypeSignature signature;
  private final @Nullable BasicType basic;
  private final @Nullable Element element;
  private final int alignment;

  /** The bounds of the data, or null if there is none. */
  private final @Nullable Bounds data;

  /** The bounds that resizing set, which every type built from this one inherits. */
  private final @Nullable Bounds markers;

  private final long size;
  private final long lowerBound;
  private final long extent;

  private final boolean dense;

  private final CopyPlan items;

  private TypeMap(
      CopyPlan plan,
      TypeSignature signature,
      @Nullable BasicType basic,
      @Nullable Element element,
      int alignment,
      @Nullable Bounds data,
      @Nullable Bounds markers) {
    this.plan = plan;
    this.signature = signature;
    this.basic = basic;
    this.element = element;
    this.alignment = alignment;
    this.data = data;
    this.markers = markers;
    size = plan.size();
    lowerBound = markers != null ? markers.low() : trueLowerBound();
    long padded = Math.addExact(trueExtent(), alignment - 1) & -alignment;
    extent = markers != null ? markers.length() : padded;
    dense = plan instanceof CopyPlan.Run run && run.offset() == 0 && size == extent;
    items = new CopyPlan.Loop(Long.MAX_VALUE, extent, plan, Long.MAX_VALUE);
  }

  public static TypeMap of(BasicType basic) {
    if (!basic.halves().isEmpty()) {
      return pair(basic, of(basic.halves().getFirst()), of(basic.halves().getLast()));
    }
    return new TypeMap(
        new CopyPlan.Run(0, basic.bytes()),
        new TypeSignature.Value(basic),
        basic,
        basic.element(),
        basic.width(),
        new Bounds(0, basic.bytes()),
        null);
  }

  /** As C lays out a struct of the two. */
  private static TypeMap pair(BasicType pair, TypeMap value, TypeMap index) {
    TypeMap both = join(List.of(value, index.repeated(Math.max(value.size, index.size), 1, 0)));
    return new TypeMap(
        both.plan, both.signature, pair, both.element, both.alignment, both.data, null);
  }

  /** {@code count} copies of this type, {@code stride} apart, the first at {@code start}. */
  TypeMap repeated(long start, long count, long stride) {
    if (count == 0) {
      return new TypeMap(
          CopyPlan.Run.EMPTY, TypeSignature.repeat(0, signature), basic, element, 1, null, null);
    }
    if (size > Long.MAX_VALUE / count) {
      throw new ArithmeticException("long overflow");
    }
    return new TypeMap(
        CopyPlan.repeat(count, stride, plan.shifted(start)),
        TypeSignature.repeat(count, signature),
        basic,
        element,
        alignment,
        data == null ? null : data.repeated(start, count, stride),
        markers == null ? null : markers.repeated(start, count, stride));
  }

  /** The parts one after another in the stream, each at its own displacements. */
  static TypeMap join(List<TypeMap> parts) {
    return join(parts.size(), parts::get);
  }

  /** It makes one part at a time and keeps none, since there may be millions. */
  static TypeMap join(int count, IntFunction<TypeMap> parts) {
    List<CopyPlan> plans = new ArrayList<>();
    List<TypeSignature.Repeat> signatures = new ArrayList<>();
    BasicType basic = count == 0 ? BasicType.BYTE : parts.apply(0).basic;
    Element element = count == 0 ? Element.BYTE : parts.apply(0).element;
    Bounds data = null;
    Bounds markers = null;
    int alignment = 1;
    long size = 0;
    for (int i = 0; i < count; i++) {
      TypeMap part = parts.apply(i);
      markers = part.markers == null ? markers : part.markers.union(markers);
      if (part.data != null) {
        basic = size == 0 || basic == part.basic ? part.basic : null;
        element = size == 0 || element == part.element ? part.element : null;
        data = part.data.union(data);
        alignment = Math.max(alignment, part.alignment);
        size = Math.addExact(size, part.size);
        plans.add(part.plan);
        TypeSignature.append(signatures, part.signature);
      }
    }
    CopyPlan plan = CopyPlan.sequence(plans);
    TypeSignature signature = TypeSignature.sequence(signatures);
    return new TypeMap(plan, signature, basic, element, alignment, data, markers);
  }

  TypeMap bounded(long low, long length) {
    Bounds bounds = new Bounds(low, Math.addExact(low, length));
    return new TypeMap(plan, signature, basic, element, alignment, data, bounds);
  }

  /** The packed bytes of one item. */
  public long size() {
    return size;
  }

  public long lowerBound() {
    return lowerBound;
  }

  public long extent() {
    return extent;
  }

  public long trueLowerBound() {
    return data == null ? 0 : data.low();
  }

  public long trueExtent() {
    return data == null ? 0 : data.length();
  }

  /** The one predefined type that this is made of, or null if there are several. */
  public @Nullable BasicType basic() {
    return basic;
  }

  /** The one primitive kind that this is made of, or null if there are several. */
  public @Nullable Element element() {
    return element;
  }

  /** Whether it has a value of more than one byte. */
  public boolean dependsOnByteOrder() {
    return alignment > 1;
  }

  /** What the address of an item is a multiple of in C. */
  public int alignment() {
    return alignment;
  }

  /** Whether it has a number of 16 bytes, such as one of quadruple precision. */
  public boolean holdsFloat128() {
    return alignment == 16;
  }

  /** The basic values in so many packed bytes, or -1 if the bytes end inside a value. */
  public long elementsIn(long bytes) {
    return new TypeSignature.Repeat(1, signature).elementsIn(bytes);
  }

  /** The packed bytes of so many basic values. */
  public long bytesOf(long elements) {
    return new TypeSignature.Repeat(1, signature).bytesOf(elements);
  }

  /** Reverses the byte order of each number in {@code count} packed items. */
  public void swap(long address, long count) {
    new TypeSignature.Repeat(count, signature).swap(address);
  }

  /** The bytes of {@code count} items in external32, which are at most their packed bytes. */
  public long externalSize(long count) {
    return packedSize(count) == 0 ? 0 : count * signature.externalBytes();
  }

  /** Converts packed items as {@link ExternalValues#convert} does. */
  void convert(long count, long memory, long external, boolean writing) {
    TypeSignature.repeat(count, signature).convert(memory, external, writing);
  }

  /**
   * Narrows a view of a whole buffer to {@code count} items, the first at {@code displacement}.
   * They may reach back from a slice into what it was sliced from.
   *
   * @throws MpiFailure if the count is negative or an item lies outside the buffer
   */
  public Region select(Region buffer, long displacement, long count) {
    // Below 2^31 each, the factors cannot overflow, and neither is negative.
    if (dense && ((count | size | displacement) >>> 31) == 0) {
      long bytes = count * size;
      if (displacement + bytes <= buffer.size()) {
        return buffer.select(displacement, null, bytes);
      }
    }
    return selectSpread(buffer, displacement, count);
  }

  /** Items that ascend from the origin and lie inside the buffer, as nearly all do. */
  private Region selectSpread(Region buffer, long displacement, long count) {
    if (data != null
        && ((count - 1 | size | extent | displacement | data.low() | data.high()) >>> 31) == 0
        && displacement + (count - 1) * extent + data.high() <= buffer.size()) {
      return selectInside(buffer, displacement, count);
    }
    return selectAny(buffer, displacement, count);
  }

  private Region selectAny(Region buffer, long displacement, long count) {
    if (packedSize(count) == 0 || data == null) {
      return buffer.select(0, null, 0);
    }
    Bounds touched;
    try {
      touched = data.repeated(displacement, count, extent);
    } catch (ArithmeticException e) {
      throw new MpiFailure(ErrorClass.COUNT, count + " items span more than 2^63 bytes", e);
    }
    if (buffer.isUnbounded()) {
      long lowest = buffer.origin() + touched.low();
      if (buffer.size() == 0 || lowest < Pointer.LOWEST_ADDRESS) {
        Pointer.checkData(lowest);
      }
    } else if ((touched.low() < 0 && touched.low() < -buffer.bytesBefore())
        || touched.high() > buffer.size()) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "a count of %d needs bytes %d to %d of the buffer, which has %d"
              .formatted(count, touched.low(), touched.high(), buffer.size()));
    }
    return selectInside(buffer, displacement, count);
  }

  private Region selectInside(Region buffer, long displacement, long count) {
    return isRun(count)
        ? buffer.select(displacement + trueLowerBound(), null, count * size)
        : buffer.select(displacement, this, count * size);
  }

  /** Whether any number of items is one run that starts at the first item's origin. */
  public boolean isDense() {
    return dense;
  }

  /** Whether so many items are one run of bytes, in the order of the stream. */
  public boolean isRun(long count) {
    return plan instanceof CopyPlan.Run && (count == 1 || size == extent);
  }

  /** The packed bytes of {@code count} items. */
  public long packedSize(long count) {
    if (count < 0) {
      throw new MpiFailure(ErrorClass.COUNT, "the count " + count + " is negative");
    }
    if (((count | size) >>> 31) != 0 && count > 0 && size > Long.MAX_VALUE / count) {
      throw new MpiFailure(ErrorClass.COUNT, count + " items hold more than 2^63 bytes");
    }
    return count * size;
  }

  @Override
  public void pack(Region buffer, long streamOffset, long toAddress, long length) {
    copy(buffer, true, streamOffset, toAddress, length);
  }

  @Override
  public void unpack(Region buffer, long streamOffset, long fromAddress, long length) {
    copy(buffer, false, streamOffset, fromAddress, length);
  }

  @CompilationRoot
  private void copy(Region buffer, boolean pack, long skip, long address, long length) {
    (skip + length <= size ? plan : items).copy(buffer, pack, 0, skip, address, length);
  }

  CopyPlan plan() {
    return plan;
  }
}

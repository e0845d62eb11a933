package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.TypeMap;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** The standard's portable representation: big-endian, and with Java's sizes. */
public final class External32 implements Representation {
  private static final List<TypeMap> TYPES =
      Arrays.stream(BasicType.values()).map(TypeMap::of).toList();

  @Override
  public int bytesOf(BasicType basic) {
    return (int) typeOf(basic).size();
  }

  @Override
  public void convert(
      BasicType basic, int count, MemorySegment memory, MemorySegment stored, boolean writing) {
    MemorySegment target = writing ? stored.copyFrom(memory) : memory.copyFrom(stored);
    if (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) {
      typeOf(basic).swap(target.address(), count);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The list is made from the same enum.
  private static TypeMap typeOf(BasicType basic) {
    return TYPES.get(basic.ordinal());
  }
}

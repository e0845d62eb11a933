package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.ExternalValues;
import java.lang.foreign.MemorySegment;

/** The standard's portable representation. */
public final class External32 implements Representation {
  @Override
  public int bytesOf(BasicType basic) {
    return ExternalValues.bytesOf(basic);
  }

  @Override
  public void convert(
      BasicType basic, int count, MemorySegment memory, MemorySegment stored, boolean writing) {
    ExternalValues.convert(basic, count, memory.address(), stored.address(), writing);
  }
}

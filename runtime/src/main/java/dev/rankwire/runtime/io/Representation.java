package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.BasicType;
import java.lang.foreign.MemorySegment;

/**
 * How basic values are stored in a file, other than as they are in memory. A pair such as
 * DOUBLE_INT is converted as its two values.
 */
public interface Representation {
  /** The bytes of one value in the file. */
  int bytesOf(BasicType basic);

  /**
   * Fills one of the two native segments from the other. Each holds exactly {@code count} values.
   */
  void convert(
      BasicType basic, int count, MemorySegment memory, MemorySegment stored, boolean writing);
}

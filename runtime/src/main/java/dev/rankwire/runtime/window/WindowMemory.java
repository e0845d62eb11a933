package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.Region;

/**
 * One rank's arguments for a new window.
 *
 * @param bytes the size of its segment
 * @param unit the bytes that a displacement of 1 stands for
 * @param memory the program's buffer in a created window, and otherwise empty
 * @param noncontiguous whether the segments of a shared window may each start on a page
 * @param singleAtomics whether the program says that each atomic call updates one element
 */
public record WindowMemory(
    Flavor flavor,
    long bytes,
    long unit,
    Region memory,
    boolean noncontiguous,
    boolean singleAtomics) {
  public WindowMemory(Flavor flavor, long bytes, long unit, Region memory, boolean noncontiguous) {
    this(flavor, bytes, unit, memory, noncontiguous, false);
  }

  public WindowMemory withSingleAtomics(boolean single) {
    return new WindowMemory(flavor, bytes, unit, memory, noncontiguous, single);
  }
}

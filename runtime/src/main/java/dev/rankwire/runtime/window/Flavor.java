package dev.rankwire.runtime.window;

/** Where a window's memory comes from. */
public enum Flavor {
  /** The program's own buffer. */
  CREATED,
  /** Memory of the window's, which the ranks of a pod map. */
  ALLOCATED,
  /** Buffers that the program attaches later. */
  DYNAMIC,
  /** As {@link #ALLOCATED}, in one pod, and the program sees every rank's segment. */
  SHARED;

  boolean allocates() {
    return this == ALLOCATED || this == SHARED;
  }
}

package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.memory.Region;

/** A program's own associative operation. */
public interface UserOperation {
  /**
   * Sets each item of {@code inOut} to {@code in op inOut}. The regions have the same size, hold
   * whole items, and are valid only during the call.
   */
  void combine(Region in, Region inOut);
}

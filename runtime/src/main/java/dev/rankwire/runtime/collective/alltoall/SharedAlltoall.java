package dev.rankwire.runtime.collective.alltoall;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.SharedStep;

/**
 * All blocks go through shared memory, piece by piece. Cost: two copies of each block. For blocks
 * that the program has just written, that beats one copy by the kernel, which pins each page and
 * leaves the send buffer's lines in another core's cache.
 */
public final class SharedAlltoall {
  private SharedAlltoall() {}

  public static void plan(Plan plan, Blocks in, Blocks out) {
    SharedStep step = plan.shared(SharedStep.Kind.ALLTOALL);
    step.sent.set(in);
    step.received.set(out);
  }
}

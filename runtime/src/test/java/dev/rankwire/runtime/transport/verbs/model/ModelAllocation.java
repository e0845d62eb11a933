package dev.rankwire.runtime.transport.verbs.model;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Tells what a thread allocates from what the model does, when that thread calls a verb. */
public final class ModelAllocation {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Set only in a thread that has asked. */
  private static final ThreadLocal<long[]> INSIDE = new ThreadLocal<>();

  private ModelAllocation() {}

  /** A count for this thread that the model does not raise from the first call on. */
  public static long bytesOutsideTheModel() {
    if (INSIDE.get() == null) {
      INSIDE.set(new long[1]);
    }
    return THREADS.getCurrentThreadAllocatedBytes() - INSIDE.get()[0];
  }

  /** Called with -1 as a verb begins, and with 1 as it ends. */
  static void mark(int sign) {
    long[] inside = INSIDE.get();
    if (inside != null) {
      inside[0] += sign * THREADS.getCurrentThreadAllocatedBytes();
    }
  }
}

package dev.rankwire.runtime.bootstrap;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Tells whether something failed for want of a file descriptor. Java's exceptions have no errno, so
 * this asks the kernel for descriptors itself. The JVM has already raised the soft limit.
 */
public final class OpenFileLimit {
  private static final int RLIMIT_NOFILE = 7;
  private static final int CLOSE_ON_EXEC = 0x80000;

  /** The most that one step takes at once: a selector has two. */
  private static final int HEADROOM = 2;

  private OpenFileLimit() {}

  /** The limit and how to raise it if that is why something just failed, or else the advice. */
  public static String adviceOr(String otherAdvice) {
    return canOpen(HEADROOM) ? otherAdvice : advice();
  }

  /** The failure's message, followed by the limit and how to raise it if that is why it failed. */
  public static String explain(Exception failure) {
    return failure.getMessage() + (canOpen(HEADROOM) ? "" : ". " + advice());
  }

  public static String advice() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment softAndHard = arena.allocate(JAVA_LONG, 2);
      int _ = new CFunction("getrlimit").call(RLIMIT_NOFILE, softAndHard.address(), 0, 0);
      return "This rank has reached its limit of %d open files. It needs about 20, one for each rank that it reaches over the network, and the program's own. Raise `ulimit -n`, or in a pod LimitNOFILE for the container runtime."
          .formatted(softAndHard.get(JAVA_LONG, 0));
    }
  }

  private static boolean canOpen(int count) {
    int descriptor = new CFunction("eventfd").call(0, CLOSE_ON_EXEC, 0, 0);
    if (descriptor < 0) {
      return false;
    }
    boolean all = count == 1 || canOpen(count - 1);
    int _ = new CFunction("close").call(descriptor, 0, 0, 0);
    return all;
  }
}

package dev.rankwire.runtime.bootstrap;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.EventFd;
import dev.rankwire.os.ResourceLimit;

/**
 * Tells whether something failed for want of a file descriptor. Java's exceptions have no errno, so
 * this asks the kernel for descriptors itself.
 */
public final class OpenFileLimit {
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
    return "This rank has reached its limit of %d open files. It needs about 20, one for each rank that it reaches over the network, and the program's own. %s"
        .formatted(ResourceLimit.OPEN_FILES.soft(), ResourceLimit.HOW_TO_RAISE_OPEN_FILES);
  }

  private static boolean canOpen(int count) {
    int descriptor = EventFd.create();
    if (descriptor < 0) {
      return false;
    }
    boolean all = count == 1 || canOpen(count - 1);
    Descriptors.close(descriptor);
    return all;
  }
}

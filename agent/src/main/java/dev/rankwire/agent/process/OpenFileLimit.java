package dev.rankwire.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * How many descriptors this process may have. The JVM has raised the soft limit to the hard one as
 * it started, and children inherit that.
 */
final class OpenFileLimit {
  private static final int RLIMIT_NOFILE = 7;

  /** Two sockets, two streams and the pipe that ties the rank's life to this process. */
  private static final int FOR_EACH_RANK = 5;

  /** The JVM's own, and those that a start needs for a moment. */
  private static final int FOR_ITSELF = 40;

  private OpenFileLimit() {}

  static long get() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment softAndHard = arena.allocate(JAVA_LONG, 2);
      Libc.require("getrlimit", RLIMIT_NOFILE, softAndHard.address());
      return softAndHard.get(JAVA_LONG, 0);
    }
  }

  static String describeReached() {
    return "the launcher has reached its limit of %d open files. It needs %d for each rank that it starts, and up to %d more. Raise `ulimit -n`, or in a pod LimitNOFILE for the container runtime."
        .formatted(get(), FOR_EACH_RANK, FOR_ITSELF);
  }
}

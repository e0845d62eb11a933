package dev.rankwire.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * How many descriptors this process may have. The JVM has raised the soft limit to the hard one as
 * it started, and children inherit that.
 */
public final class OpenFileLimit {
  private static final int RLIMIT_NOFILE = 7;

  /** Two sockets, two streams and the pipe that ties the rank's life to this process. */
  private static final int FOR_EACH_RANK = 5;

  /** The JVM's own, the jars of {@code rankwire run}, and those that a start needs for a moment. */
  private static final int FOR_ITSELF = 100;

  /** The fewest that starting one process takes. */
  private static final int FOR_A_START = 8;

  private static final String REMEDY =
      "Raise `ulimit -n`, or in a pod LimitNOFILE for the container runtime.";

  private OpenFileLimit() {}

  static long get() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment softAndHard = arena.allocate(JAVA_LONG, 2);
      Libc.require("getrlimit", RLIMIT_NOFILE, softAndHard.address());
      return softAndHard.get(JAVA_LONG, 0);
    }
  }

  static String describeReached() {
    return "the launcher has reached its limit of %d open files. It needs %d for each rank that it starts, and up to %d more. %s"
        .formatted(get(), FOR_EACH_RANK, FOR_ITSELF, REMEDY);
  }

  /** For pod 0, which would otherwise wait for ever for the pods that it cannot accept. */
  public static void requireRoomForLinks(long pods) throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      if (open.count() + pods + FOR_A_START > get()) {
        throw new IOException(
            "its limit of %d open files is too low. It needs one for each of %d other pods, %d for each of its ranks, and up to %d more. %s"
                .formatted(get(), pods, FOR_EACH_RANK, FOR_ITSELF, REMEDY));
      }
    }
  }
}

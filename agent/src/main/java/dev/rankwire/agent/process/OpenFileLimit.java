package dev.rankwire.agent.process;

import static dev.rankwire.os.ResourceLimit.HOW_TO_RAISE_OPEN_FILES;
import static dev.rankwire.os.ResourceLimit.OPEN_FILES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The launcher's error messages for too low a limit of open files. */
public final class OpenFileLimit {
  /** Two sockets, two streams and the pipe that ties the rank's life to this process. */
  private static final int FOR_EACH_RANK = 5;

  /** The JVM's own, the jars of {@code rankwire run}, and those that a start needs for a moment. */
  private static final int FOR_ITSELF = 100;

  /** The fewest that starting one process takes. */
  private static final int FOR_A_START = 8;

  private OpenFileLimit() {}

  static String describeReached() {
    return "the launcher has reached its limit of %d open files. It needs %d for each rank that it starts, and up to %d more. %s"
        .formatted(OPEN_FILES.soft(), FOR_EACH_RANK, FOR_ITSELF, HOW_TO_RAISE_OPEN_FILES);
  }

  /** For pod 0, which would otherwise wait for ever for the pods that it cannot accept. */
  public static void requireRoomForLinks(long pods) throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      if (open.count() + pods + FOR_A_START > OPEN_FILES.soft()) {
        throw new IOException(
            "its limit of %d open files is too low. It needs one for each of %d other pods, %d for each of its ranks, and up to %d more. %s"
                .formatted(
                    OPEN_FILES.soft(), pods, FOR_EACH_RANK, FOR_ITSELF, HOW_TO_RAISE_OPEN_FILES));
      }
    }
  }
}

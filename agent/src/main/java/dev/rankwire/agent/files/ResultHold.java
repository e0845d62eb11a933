package dev.rankwire.agent.files;

import dev.rankwire.pmi.protocol.AgentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a pod's container, and so its files, after the ranks have ended, until the command has
 * fetched them. The agent and the processes that the command starts in the pod meet in a folder.
 */
public record ResultHold(Path folder) {
  /** The line of the pod's log that tells the command to fetch. */
  public static final String ANNOUNCEMENT =
      "rankwire: the ranks have ended, and the pod waits for rankwire fetch";

  /** How long a pod waits while nobody fetches. It holds its cores and devices meanwhile. */
  public static final Duration IDLE_LIMIT = Duration.ofMinutes(15);

  private static final Duration POLL = Duration.ofMillis(50);

  /** Returns at once unless the pod's variables ask for the wait. */
  public static void awaitIfAsked(Map<String, String> environment) {
    String folder = environment.get(AgentContract.RESULTS_FOLDER);
    if (folder == null) {
      return;
    }
    try {
      if (!new ResultHold(Path.of(folder))
          .await(() -> System.err.println(ANNOUNCEMENT), IDLE_LIMIT)) {
        System.err.println(
            "rankwire: nobody fetched the results for %d minutes, so they go with the pod"
                .formatted(IDLE_LIMIT.toMinutes()));
      }
    } catch (IOException e) {
      System.err.println(
          "rankwire: cannot keep the results for rankwire fetch: " + TransferException.reasonOf(e));
    }
  }

  /**
   * Returns whether the pod was released. SIGTERM does not end the wait: the results of a job that
   * ran out of time can be fetched during the grace period. The files are empty, so a disk that the
   * job has filled has room for them.
   */
  boolean await(Runnable announce, Duration idleLimit) throws IOException {
    Files.write(held(), new byte[0]);
    announce.run();
    while (!Files.exists(released())) {
      if (Files.getLastModifiedTime(held()).toInstant().plus(idleLimit).isBefore(Instant.now())) {
        return false;
      }
      pause();
    }
    return true;
  }

  /** Returns whether this pod's ranks have ended by then. Those of another may have ended first. */
  boolean awaitEndOfRanks(Duration limit) {
    Instant deadline = Instant.now().plus(limit);
    while (!Files.exists(held()) && Instant.now().isBefore(deadline)) {
      pause();
    }
    return Files.exists(held());
  }

  /** Starts the idle limit anew. */
  void extend() throws IOException {
    Files.setLastModifiedTime(held(), FileTime.from(Instant.now()));
  }

  void release() throws IOException {
    Files.write(released(), new byte[0]);
  }

  private static void pause() {
    var _ = Thread.interrupted();
    LockSupport.parkNanos(POLL.toNanos());
  }

  private Path held() {
    return folder.resolve("held");
  }

  private Path released() {
    return folder.resolve("released");
  }
}

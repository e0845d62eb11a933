package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.InspectMain.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Where some of a job's ranks run: one pod, or this machine. */
interface RankHost {
  /** For a task that may rightly be silent for as long as the user likes. */
  Duration PATIENT = Duration.ofDays(365);

  /** For a task that measures nothing, and beyond the time that one measures. */
  Duration PROMPT = Duration.ofSeconds(90);

  String name();

  /** For {@link Task#EXEC} the errors and the exit status are the user's, and no failure. */
  Session start(Task task, List<String> arguments, Duration silenceLimit) throws IOException;

  /** Runs {@link Task#TERMINAL} on the user's terminal, and returns its exit status. */
  int runOnTerminal(List<String> arguments) throws IOException, InterruptedException;

  default List<String> lines(Task task, List<String> arguments, Duration silenceLimit)
      throws IOException {
    try (Session session = start(task, arguments, silenceLimit)) {
      return session.readLines();
    }
  }

  /** {@code home} is the distribution's folder there. */
  static List<String> commandOf(String home, long root, Task task, List<String> arguments) {
    return Stream.concat(
            Stream.of(
                home + "/bin/java",
                "@" + home + "/lib/inspect.args",
                Long.toString(root),
                task.name()),
            arguments.stream())
        .toList();
  }
}

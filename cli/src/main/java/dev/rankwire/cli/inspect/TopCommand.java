package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.InspectMain.Task;
import dev.rankwire.agent.inspect.RankUsage;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.text.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire top}. */
@Command(
    name = "top",
    description =
        "Shows each rank's CPU, memory, time in MPI and traffic. If the output is no terminal, it"
            + " prints them once.")
public final class TopCommand extends InspectCommand {
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  @Parameters(paramLabel = "JOB", arity = "0..1", description = JOB_HELP)
  @Nullable String name;

  @Option(names = "--all", description = "A line for each rank, however many there are.")
  boolean all;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      converter = MeasuringTime.class,
      description = "How long each measurement takes (default: 2s).")
  Duration interval = Duration.ofSeconds(2);

  /** They stay open, since starting a JVM in each pod costs far more than a measurement. */
  private final Map<String, Session> sessions = new ConcurrentHashMap<>();

  @Override
  int inspect() throws InterruptedException {
    RunningJob job = find(name);
    try {
      String screen = measure(job);
      if (screen == null) {
        throw CommandException.failed("no rank of " + job.title() + " is running");
      } else if (!Descriptor.STANDARD_OUTPUT.isTerminal()) {
        System.out.print(screen);
        return ExitCode.OK;
      }
      for (; screen != null; screen = measure(job)) {
        System.out.print(CLEAR_SCREEN + Words.plain(job.title()) + "\n\n" + screen);
      }
      Words.remark("the ranks have ended");
      return ExitCode.OK;
    } finally {
      sessions.values().forEach(Session::close);
    }
  }

  /** Null if no rank runs. */
  private @Nullable String measure(RunningJob job) throws InterruptedException {
    List<UsageTable.Row> rows = new ArrayList<>();
    job.askAll(this::ask)
        .forEach(
            (host, lines) ->
                lines.stream()
                    .flatMap(line -> RankUsage.parse(line).stream())
                    .forEach(usage -> rows.add(new UsageTable.Row(host.name(), usage))));
    return rows.isEmpty() ? null : new UsageTable(rows).render(all);
  }

  private List<String> ask(RankHost host) throws IOException {
    Session session = sessions.remove(host.name());
    if (session == null) {
      session = host.start(Task.TOP, List.of(secondsOf(interval)), RankHost.PROMPT.plus(interval));
    }
    try {
      session.input().write('\n');
      session.input().flush();
      List<String> lines = session.readLines();
      sessions.put(host.name(), session);
      return lines;
    } catch (IOException e) {
      session.close();
      throw e;
    }
  }
}

package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.Chunks;
import dev.rankwire.agent.inspect.InspectMain.Task;
import dev.rankwire.agent.rank.DebuggerFlag;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire debug}. */
@Command(
    name = "debug",
    description =
        "Forwards a port on loopback to a Java rank that waits for a debugger, as the rank that "
            + RankEnvironment.DEBUG_RANK
            + " names does.")
public final class DebugCommand extends OneRankCommand {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final int MAX_PORT = 65535;

  @Parameters(paramLabel = "JOB", arity = "0..1", description = JOB_HELP)
  @Nullable String name;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port here (default: 5005). With 0, any that is free.")
  int port = 5005;

  @Option(
      names = "--rerun",
      description = "Ends the job's run, and starts another in which that rank waits.")
  boolean rerun;

  @Override
  int inspect() throws IOException, InterruptedException {
    if (rerun && name == null) {
      throw CommandException.refused(
          "--rerun is for a job on a cluster. Here, start the job with %s=%d"
              .formatted(RankEnvironment.DEBUG_RANK, rank));
    }
    try (ServerSocket listener = listen()) {
      if (name != null) {
        if (rerun) {
          DebugRerun.start(jobs(), jobs().view(name), rank);
        }
        awaitRanks(name);
      }
      RankHost host = find(name).hostOf(rank);
      List<String> arguments = List.of(Integer.toString(rank));
      var _ = host.lines(Task.DEBUGGABLE, arguments, RankHost.PROMPT);
      Words.remark(
          "rank %1$d waits for a debugger at %2$s:%3$s, as in: jdb -attach %2$s:%3$s"
              .formatted(rank, DebuggerFlag.ADDRESS.getHostAddress(), listener.getLocalPort()));
      try (Socket debugger = listener.accept();
          Session session = host.start(Task.DEBUG, arguments, RankHost.PATIENT)) {
        debugger.setTcpNoDelay(true);
        session.feed(debugger.getInputStream());
        Chunks.decode(session.output(), debugger.getOutputStream());
      }
      Words.remark("the debugger's session with rank " + rank + " has ended");
      return ExitCode.OK;
    }
  }

  /** Whoever connects can run any code as the rank, so no option offers another address. */
  private ServerSocket listen() {
    if (port < 0 || port > MAX_PORT) {
      throw CommandException.refused("--port needs a number from 0 to " + MAX_PORT);
    }
    try {
      return new ServerSocket(port, 1, DebuggerFlag.ADDRESS);
    } catch (IOException e) {
      throw CommandException.failed(
          "cannot listen on port %s: %s. Choose another with --port"
              .formatted(port, e.getMessage()));
    }
  }

  /** The job has often just been created. Under mpirun its ranks start after its pods. */
  private void awaitRanks(String job) throws InterruptedException {
    for (boolean first = true; ; first = false) {
      JobView view = jobs().view(job);
      AttemptStatus attempt = view.status().attempt();
      boolean running =
          view.isObserved()
              && attempt != null
              && attempt.stage() == AttemptStatus.Stage.Running
              && view.pods().stream().allMatch(RankPod::hasLog);
      if (view.hasFinished()
          || (running && (view.placesRanks() || !RunningJob.of(jobs(), view).ranks().isEmpty()))) {
        return;
      } else if (first) {
        Words.remark("waiting for the ranks of " + view.name() + " to start");
      }
      Thread.sleep(POLL);
    }
  }
}

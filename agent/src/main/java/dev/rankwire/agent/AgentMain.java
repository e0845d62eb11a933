package dev.rankwire.agent;

import dev.rankwire.agent.files.ResultHold;
import dev.rankwire.agent.mpirun.MpirunPlan;
import dev.rankwire.agent.process.OwnProcess;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The main process of a job's container. Its arguments are one rank's command. */
public final class AgentMain {
  private AgentMain() {}

  public static void main(String[] args) throws InterruptedException {
    OwnProcess.linkAhead();
    run(new AgentSettings(RawText.environment()), RawText.lastArguments(args.length));
  }

  private static void run(AgentSettings settings, List<String> command)
      throws InterruptedException {
    Path outcomeFile = settings.outcomeFile();
    PodPlan plan;
    MpirunPlan mpirun;
    AttemptEndpoints cluster;
    try {
      plan = settings.plan(command);
      mpirun = settings.mpirun();
      cluster = settings.cluster();
    } catch (IllegalArgumentException e) {
      giveUp(outcomeFile, 0, "the agent cannot start: " + e.getMessage());
      return;
    }
    // A thread that died unnoticed would leave the whole job hanging.
    Thread.setDefaultUncaughtExceptionHandler(
        (_, thrown) -> {
          thrown.printStackTrace();
          giveUp(outcomeFile, plan.pod(), "the agent failed: " + thrown);
        });
    RestartInPlace restart = settings.restartsInPlace() ? new RestartInPlace(settings) : null;
    PodOutcome last = settings.lastOutcome().orElse(null);
    int status;
    if (restart != null && last != null) {
      Optional<AgentSettings> next = restart.next(last, plan, cluster);
      if (next.isPresent()) {
        run(next.get(), command);
        return;
      }
      status = last.exitStatus();
    } else {
      int attempt = restart == null ? 0 : plan.attempt().attempt();
      Agent agent =
          new Agent(
              plan,
              mpirun,
              cluster.credential(),
              outcome -> OutcomeFile.write(outcomeFile, outcome.ofAttempt(attempt)));
      status = agent.runIn(cluster, settings.hasOwnLog(), restart);
    }
    exit(settings, status);
  }

  static void exit(AgentSettings settings, int status) {
    ResultHold.awaitIfAsked(settings.environment());
    OwnProcess.exit(status);
  }

  private static void giveUp(Path outcomeFile, int pod, String cause) {
    Failure failure = new Failure(Failure.Kind.AGENT, pod, Failure.NO_RANK, 1, cause);
    OutcomeFile.write(
        outcomeFile, new PodOutcome(failure, true, false, List.of(), List.of(), List.of()));
    System.err.println("rankwire: " + cause);
    Runtime.getRuntime().halt(failure.status());
  }
}

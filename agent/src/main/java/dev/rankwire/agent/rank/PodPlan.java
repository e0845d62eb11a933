package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.Command;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.Survival;
import java.time.Duration;
import java.util.List;

/**
 * What one agent is to run.
 *
 * @param address where other pods reach this one
 * @param programs the pod's ranks in order, their counts adding up to the ranks per pod
 * @param grace how long ranks have between a termination request and being killed
 * @param podsOnMachine how many pods share this agent's cores and memory
 * @param tagOutput whether each line of output starts with its rank
 */
public record PodPlan(
    AttemptId attempt,
    JobShape shape,
    int pod,
    String address,
    List<Program> programs,
    Duration grace,
    int podsOnMachine,
    boolean tagOutput) {

  /** Whether the job goes on when a rank dies, which all its ranks must then expect. */
  public boolean survivesRanks() {
    return programs.stream().allMatch(each -> Survival.isAskedForIn(each.command().environment()));
  }

  /** Whether the operator may restart the job to grow. */
  public boolean isElastic() {
    return Boolean.parseBoolean(
        programs.getFirst().command().environment().get(AgentContract.ELASTIC));
  }

  /** Whether any rank's command is {@code java}. */
  public boolean startsJava() {
    return programs.stream().anyMatch(each -> JavaShare.isJava(each.command().words()));
  }

  /** A command, and how many consecutive ranks run it. */
  public record Program(Command command, int ranks) {}
}

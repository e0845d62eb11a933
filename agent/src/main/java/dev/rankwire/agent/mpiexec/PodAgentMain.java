package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.Agent;
import dev.rankwire.agent.AgentSettings;
import dev.rankwire.agent.NestedAttempt;
import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.agent.mpirun.Hosts;
import dev.rankwire.agent.mpirun.PodFolder;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.OwnProcess;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.PodPlan.Program;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Transport;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One pod's part of {@link MultiPodMpiexec}: an agent like any other, started by the pod's own
 * agent and with its variables. Its attempt has an id of its own, so its proofs fit no other link
 * of the job.
 */
public final class PodAgentMain implements NestedAttempt {
  private final PodFolder folder;

  private PodAgentMain(PodFolder folder) {
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    MpiexecMain.haltOnUncaught();
    PodAgentArguments order = PodAgentArguments.parse(RawText.lastArguments(args.length));
    AgentSettings settings = new AgentSettings(RawText.environment());
    PodFolder folder = PodFolder.of(settings.environment()).orElseThrow();
    int status =
        Agent.runNested(
            planOf(order, settings, folder.readHosts()),
            settings.credential(),
            order.part() == 0 ? null : Endpoint.parse(order.leader()),
            new PodAgentMain(folder));
    OwnProcess.exit(status);
  }

  @Override
  public void listening(Endpoint leader) {
    System.out.println(PodAgentArguments.NEWS + leader);
  }

  @Override
  public void starting() {
    System.out.println(PodAgentArguments.NEWS + PodAgentArguments.STARTED);
  }

  @Override
  public void report(LinkMessage message) {
    try {
      switch (message) {
        case Transport(String name) -> folder.tellAgent("transport " + name);
        case Warning(String text) -> folder.tellAgent("warning " + text);
        default -> {} // How this run goes is for the script to judge, not for the job's status.
      }
    } catch (IOException e) {
      // The pod's agent has gone, and this process is about to follow.
    }
  }

  private static PodPlan planOf(PodAgentArguments order, AgentSettings settings, Hosts hosts) {
    Map<String, String> environment = new LinkedHashMap<>(settings.environment());
    environment.putAll(order.variables());
    MpiexecLine line = new MpiexecLine(order.line(), environment);
    RankMapping placement = RankMapping.of(line, hosts.workers().size(), hosts.slotsEach());
    List<Program> programs =
        placement.programsOf(order.part()).stream()
            .map(
                program ->
                    new Program(startingIn(order.folder(), program.command()), program.ranks()))
            .toList();
    PodPlan pod = settings.plan(order.line());
    return new PodPlan(
        new AttemptId(order.run(), pod.attempt().attempt()),
        placement.shape(),
        order.part(),
        pod.address(),
        programs,
        pod.grace(),
        pod.podsOnMachine(),
        line.tagsOutput() || pod.tagOutput());
  }

  /** Ranks start in mpiexec's folder if their pod has one of that name, and else in the pod's. */
  private static Command startingIn(String folder, Command command) {
    String base = new File(RawText.readable(folder)).isDirectory() ? folder : ".";
    String given = command.folder();
    String start = given == null ? base : given.startsWith("/") ? given : base + "/" + given;
    return new Command(command.words(), command.environment(), start);
  }
}

package dev.rankwire.cli.run;

import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.crds.MpiJobSpec.Library;
import dev.rankwire.crds.RdmaMode;
import dev.rankwire.crds.job.Expansion;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.Survival;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What stands in for a pod here: an agent's command, with the template's over this environment.
 *
 * @param folders null unless the job has {@code launch: Mpirun}
 */
record AgentCommands(
    JobDescription job, int serverPort, String credentialFile, @Nullable PodFolders folders) {
  static final String LOOPBACK = "127.0.0.1";

  Command of(AttemptId attempt, int pod, String outcomeFile) {
    Role role = job.roleOf(pod);
    Expansion.Expanded declared = Expansion.of(role.mainContainer());
    List<String> words =
        new ArrayList<>(AgentContract.agentCommand(System.getProperty("java.home")));
    words.addAll(declared.commandLine());

    Map<String, Object> added = new LinkedHashMap<>();
    if (job.rdma().mode() != RdmaMode.Preferred) {
      added.put("RANKWIRE_RDMA_MODE", job.rdma().mode());
    }
    Integer trafficClass = job.rdma().trafficClass();
    if (trafficClass != null) {
      added.put("RANKWIRE_VERBS_TRAFFIC_CLASS", trafficClass);
    }
    declared.variables().forEach((name, value) -> added.put(AgentContract.carrierOf(name), value));
    if (job.library() != Library.Image) {
      added.put(RankEnvironment.LIBRARY, job.library());
    }
    if (job.lifecycle().survivesRanks()) {
      added.put(Survival.VARIABLE, Survival.CONTINUE);
    }
    added.put(AgentContract.JOB_UID, attempt.jobUid());
    added.put(AgentContract.ATTEMPT, attempt.attempt());
    added.put(AgentContract.POD_INDEX, pod);
    added.put(AgentContract.PODS, job.podCount());
    added.put(AgentContract.PODS_ON_MACHINE, job.podCount());
    added.put(AgentContract.RANKS_PER_POD, role.ranksPerPod());
    added.put(AgentContract.SERVER, LOOPBACK + ":" + serverPort);
    added.put(AgentContract.POD_IP, LOOPBACK);
    if (folders != null) {
      added.put(AgentContract.MPIRUN_FOLDER, folders.of(attempt, pod));
      // mpirun tells hosts apart by their addresses, and all of 127/8 is this machine.
      added.put(AgentContract.POD_IP, "127.0." + (pod + 1) / 256 + "." + (pod + 1) % 256);
    }
    added.put(AgentContract.CREDENTIAL_FILE, credentialFile);
    added.put(AgentContract.OUTCOME_FILE, outcomeFile);
    Long grace = role.template().getSpec().getTerminationGracePeriodSeconds();
    if (grace != null) {
      added.put(AgentContract.GRACE_SECONDS, grace);
    }

    Map<String, String> environment = RawText.environment();
    environment.remove(AgentContract.MPIRUN_FOLDER); // It would be that of a job around this one.
    added.forEach((name, value) -> environment.put(RawText.of(name), RawText.of(value.toString())));
    return new Command(words.stream().map(RawText::of).toList(), environment, null);
  }
}

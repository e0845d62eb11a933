package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.mpirun.Hosts.Format;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.UserEnvironment;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The commands that a pod runs, for itself and for others, in an environment that suits mpirun. */
final class MpirunCommands {
  private static final Pattern DAEMON_OF_OPEN_MPI_5 = Pattern.compile("\\bprted\\b");

  private final Map<String, String> agent;
  private final Map<String, String> user;
  private final Host self;
  private final Account account;
  private final boolean followsAWorkerOnItsNode;

  MpirunCommands(PodPlan plan, MpirunPlan mpirun, Hosts hosts, Account account) {
    this.account = account;
    self = hosts.get(plan.pod());
    followsAWorkerOnItsNode = hosts.followsAWorkerOnItsNode();
    PodFolder folder = mpirun.folder();
    agent = new LinkedHashMap<>(plan.programs().getFirst().command().environment());
    if (!Files.isWritable(Path.of("/tmp"))) {
      agent.putIfAbsent("TMPDIR", raw(folder.temporary())); // Open MPI cannot start without one.
    }
    user = UserEnvironment.of(agent);
    user.merge("PATH", raw(folder.bin()), (rest, bin) -> bin + ":" + rest);
    user.put(AgentContract.MPIRUN_FOLDER, raw(folder.root()));
    user.put(RankEnvironment.SIZE, raw(hosts.allSlots()));
    user.put(RankEnvironment.LOCAL_SIZE, raw(hosts.slotsEach()));
    user.put(RankEnvironment.ATTEMPT, raw(plan.attempt().attempt()));
    user.put(RankEnvironment.LEADER_ADDRESS, hosts.get(0).address());
    user.put(RankEnvironment.HOSTFILE, raw(folder.plainHostfile()));
    user.putIfAbsent("SHELL", account.shell()); // Open MPI asks here if the user has no account.
    // Open MPI hangs when two of its hosts have one name, as pods do under rankwire run.
    boolean oneMachine = plan.podsOnMachine() > 1;
    configureOpenMpi(
        folder,
        oneMachine ? folder.localHostfile() : folder.hostfile(Format.OpenMPI),
        hosts.slotsEach());
    if ((oneMachine ? hosts.allSlots() : self.slots())
        > Runtime.getRuntime().availableProcessors()) {
      // Open MPI takes slots for cores: it would refuse to bind so many ranks, or let them spin.
      setDefault(
          "none", "OMPI_MCA_hwloc_base_binding_policy", "PRTE_MCA_hwloc_default_binding_policy");
      setDefault(1, "OMPI_MCA_mpi_yield_when_idle");
    }
    if (hosts.shareAnAddress()) {
      // Open MPI names its files by host and local rank, and with hostIPC the pods share /dev/shm.
      setDefault(
          folder.sharedMemory(),
          "OMPI_MCA_btl_vader_backing_directory",
          "OMPI_MCA_osc_sm_backing_directory",
          "OMPI_MCA_osc_rdma_backing_directory");
    }
    configureHydra(folder, hosts.slotsEach());
  }

  Map<String, String> environment() {
    return user;
  }

  /** The pod's own command. */
  Command own(List<String> words) {
    return new Command(words, user, null);
  }

  /** A part of Rankwire's own, which needs the agent's variables. */
  Command direct(List<String> words) {
    return new Command(words, agent, null);
  }

  /**
   * Whether the words start a second daemon of Open MPI 5 on this node. That version knows a host
   * only by the kernel's name for it, and {@code MPI_Init} hangs if two have the same.
   */
  boolean confusesOpenMpi5(List<String> words) {
    return followsAWorkerOnItsNode
        && words.stream().anyMatch(word -> DAEMON_OF_OPEN_MPI_5.matcher(word).find());
  }

  /** As under sshd: the words are one text, or with none the shell reads standard input. */
  Command inShell(List<String> words, Host caller) {
    Map<String, String> environment = new LinkedHashMap<>(user);
    environment.put("SHELL", account.shell());
    environment.putIfAbsent("USER", account.name());
    environment.putIfAbsent("LOGNAME", account.name());
    String home = environment.computeIfAbsent("HOME", _ -> account.home());
    // Bash reads ~/.bashrc before a command if it is the first shell, and sees SSH_CLIENT.
    environment.remove("SHLVL");
    environment.put("SSH_CLIENT", caller.address() + " 0 22");
    environment.put("SSH_CONNECTION", caller.address() + " 0 " + self.address() + " 22");
    if (followsAWorkerOnItsNode) {
      // Open MPI 4's daemon would go by the node's name, and take pod 0's ranks for its own.
      environment.putIfAbsent("PMIX_HOSTNAME", self.name());
    }
    if (confusesOpenMpi5(words)) {
      // No such component exists, so MPI_Init fails and names it. Other programs run as ever.
      environment.put("OMPI_MCA_pml", "rankwire_needs_one_pod_per_node_for_open_mpi_5");
    }
    return new Command(
        words.isEmpty()
            ? List.of(account.shell())
            : List.of(account.shell(), "-c", String.join(" ", words)),
        environment,
        home.startsWith("/") && new File(RawText.readable(home), ".").canExecute() ? home : null);
  }

  /** Version 4 reads the names that start with OMPI, and version 5 those with PRTE. */
  private void configureOpenMpi(PodFolder folder, Path hostfile, int slots) {
    setDefault(folder.ssh(), "OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent");
    setDefault(1, "OMPI_MCA_plm_rsh_no_tree_spawn", "PRTE_MCA_plm_ssh_no_tree_spawn");
    setDefault(hostfile, "OMPI_MCA_orte_default_hostfile", "PRTE_MCA_prte_default_hostfile");
    setDefault(1, "OMPI_MCA_orte_keep_fqdn_hostnames", "PRTE_MCA_prte_keep_fqdn_hostnames");
    // A host without slots, as in RANKWIRE_HOSTFILE, would get one for each of its node's cores.
    setDefault(slots, "OMPI_MCA_orte_set_default_slots", "PRTE_MCA_prte_set_default_slots");
    setDefault(1, "OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM");
  }

  /** The launcher of MPICH and MVAPICH, and Intel MPI's own version of it. */
  private void configureHydra(PodFolder folder, int slots) {
    setDefault("ssh", "HYDRA_LAUNCHER", "I_MPI_HYDRA_BOOTSTRAP");
    setDefault(folder.ssh(), "HYDRA_LAUNCHER_EXEC", "I_MPI_HYDRA_BOOTSTRAP_EXEC");
    setDefault(folder.hostfile(Format.Hydra), "HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE");
    setDefault(slots, "I_MPI_PERHOST");
  }

  /** The image's and the template's own values win. */
  private void setDefault(Object value, String... names) {
    for (String name : names) {
      user.putIfAbsent(name, raw(value));
    }
  }

  private static String raw(Object value) {
    return RawText.of(value.toString());
  }
}

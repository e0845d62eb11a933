package dev.rankwire.pmi.protocol;

import java.time.Duration;
import java.util.List;

/**
 * How a pod starts its agent: paths, commands and environment variables. No command needs a shell,
 * a writable root or a particular user id.
 */
public final class AgentContract {
  /** Where the distribution's image holds the distribution. */
  public static final String IMAGE_HOME = "/opt/rankwire";

  /** Where a job's pod mounts the empty volume that the init container fills. */
  public static final String POD_HOME = "/rankwire";

  /** Where a job's pod mounts the attempt's Secret. */
  public static final String SECRET_FOLDER = "/var/run/secrets/rankwire.dev";

  /** The Secret's one key. Its value is {@link Credential#text()}. */
  public static final String SECRET_KEY = "credential";

  /** The variables with this prefix are the agent's own: ranks do not inherit them. */
  public static final String PREFIX = "RANKWIRE_AGENT_";

  public static final String JOB_UID = PREFIX + "JOB_UID";
  public static final String ATTEMPT = PREFIX + "ATTEMPT";
  public static final String POD_INDEX = PREFIX + "POD_INDEX";
  public static final String PODS = PREFIX + "PODS";
  public static final String RANKS_PER_POD = PREFIX + "RANKS_PER_POD";

  /** The PMI server as {@code host:port}. The name is resolved anew for each connection. */
  public static final String SERVER = PREFIX + "SERVER";

  /** The address at which other pods reach this one: {@code status.podIP}. */
  public static final String POD_IP = PREFIX + "POD_IP";

  /** Optional: the container's {@code requests.cpu}, in thousandths. */
  public static final String REQUESTED_MILLICORES = PREFIX + "REQUESTED_MILLICORES";

  /** Optional: the pod's {@code terminationGracePeriodSeconds}, 30 by default. */
  public static final String GRACE_SECONDS = PREFIX + "GRACE_SECONDS";

  /** Optional: the credential's file, by default {@link #SECRET_KEY} in {@link #SECRET_FOLDER}. */
  public static final String CREDENTIAL_FILE = PREFIX + "CREDENTIAL_FILE";

  /** Optional: where the {@link PodOutcome} goes, by default {@code /dev/termination-log}. */
  public static final String OUTCOME_FILE = PREFIX + "OUTCOME_FILE";

  /** Optional: {@code true} if after a failure the agent waits for a restart in place. */
  public static final String IN_PLACE = PREFIX + "IN_PLACE";

  /** Set by the agent itself while it waits for a restart in place: a {@link PodOutcome}. */
  public static final String LAST_OUTCOME = PREFIX + "LAST_OUTCOME";

  /** Optional: {@code true} if the job may be restarted to grow. */
  public static final String ELASTIC = PREFIX + "ELASTIC";

  /** Optional: how many pods share this agent's cores and memory, 1 by default. */
  public static final String PODS_ON_MACHINE = PREFIX + "PODS_ON_MACHINE";

  /**
   * Optional: a writable folder of this pod's own. The agent then waits, after the ranks have
   * ended, until {@code rankwire fetch} has taken the pod's results.
   */
  public static final String RESULTS_FOLDER = PREFIX + "RESULTS_FOLDER";

  /**
   * Set for {@code launch: Mpirun} only: a writable folder of this pod's own. {@link
   * #RANKS_PER_POD} is then this pod's slots, and may be 0.
   */
  public static final String MPIRUN_FOLDER = PREFIX + "MPIRUN_FOLDER";

  /** In {@link #MPIRUN_FOLDER}: the file that a pod mounts as its {@code /etc/hosts}. */
  public static final String HOSTS_FILE = "hosts";

  /** In {@link #MPIRUN_FOLDER}: the folder that a pod mounts as its {@code /etc/mpi}. */
  public static final String HOSTFILE_FOLDER = "mpi";

  /** Optional, for Mpirun: this pod's name in the host files, in place of its address. */
  public static final String HOST_NAME = PREFIX + "HOST_NAME";

  /**
   * Optional, for Mpirun: {@code OpenMPI}, the default, or {@code Hydra}, for /etc/mpi/hostfile.
   */
  public static final String HOSTFILE_FORMAT = PREFIX + "HOSTFILE_FORMAT";

  /**
   * Optional, for Mpirun: {@code true} if the pod has a command of its own, which then runs in any
   * pod, with a stand-in for sshd.
   */
  public static final String OWN_COMMAND = PREFIX + "OWN_COMMAND";

  /** Optional, for Mpirun: TCP ports, between commas, on which probes expect to find sshd. */
  public static final String PROBE_PORTS = PREFIX + "PROBE_PORTS";

  /**
   * A variable with this prefix reaches the ranks without it. That keeps a variable such as {@code
   * JAVA_TOOL_OPTIONS} from acting on the agent's own JVM.
   */
  public static final String FOR_RANKS = PREFIX + "FOR_RANKS_";

  /** The variables that act on any JVM, and so are best given with {@link #FOR_RANKS}. */
  public static final List<String> JVM_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /**
   * An agent stops its ranks when its link to pod 0 has been silent this long, and pod 0's when any
   * link has. The operator counts on that, for the agents of earlier releases too.
   */
  public static final Duration POD_SILENCE = Duration.ofSeconds(40);

  private AgentContract() {}

  /** The variable to set on the agent, so that the ranks get the variable {@code name}. */
  public static String carrierOf(String name) {
    return JVM_VARIABLES.contains(name) ? FOR_RANKS + name : name;
  }

  /** The init container's command, which copies the distribution to {@link #POD_HOME}. */
  public static List<String> installCommand() {
    return List.of(IMAGE_HOME + "/bin/java", "@" + IMAGE_HOME + "/lib/install.args", POD_HOME);
  }

  /** The words that go in front of one rank's command, for a distribution at {@code home}. */
  public static List<String> agentCommand(String home) {
    return List.of(home + "/bin/java", "@" + home + "/lib/agent.args");
  }
}

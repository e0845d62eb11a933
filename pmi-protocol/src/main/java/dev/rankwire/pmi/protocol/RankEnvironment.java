package dev.rankwire.pmi.protocol;

/** The variables through which a launcher tells a rank who it is. They are not settings. */
public final class RankEnvironment {
  public static final String RANK = "RANKWIRE_RANK";
  public static final String SIZE = "RANKWIRE_SIZE";
  public static final String LOCAL_RANK = "RANKWIRE_LOCAL_RANK";
  public static final String LOCAL_SIZE = "RANKWIRE_LOCAL_SIZE";
  public static final String ATTEMPT = "RANKWIRE_ATTEMPT";
  public static final String LEADER_ADDRESS = "RANKWIRE_LEADER_ADDRESS";
  public static final String HOSTFILE = "RANKWIRE_HOSTFILE";

  /** The address at which other pods reach this one. */
  public static final String POD_IP = "RANKWIRE_POD_IP";

  /**
   * The cores that the pod's ranks have between them, with a quota rounded up. A Java rank's own
   * processor count is only its share.
   */
  public static final String LOCAL_CORES = "RANKWIRE_LOCAL_CORES";

  /** A rank's share of a CPU quota, in thousandths of a CPU. Unset if no quota can throttle it. */
  public static final String MILLICORES = "RANKWIRE_MILLICORES";

  /** A Java rank's share of its container's memory, in bytes, the heap included. */
  public static final String MEMORY_BYTES = "RANKWIRE_MEMORY_BYTES";

  /** The socket that carries {@link ControlMessage}s. Only Rankwire's agent offers one. */
  public static final String CONTROL_FD = "RANKWIRE_CONTROL_FD";

  /** {@code Rankwire} if a native program is to use the runtime in place of the image's library. */
  public static final String LIBRARY = "RANKWIRE_LIBRARY";

  /** If a template sets this to {@code true}, each line of output starts with {@code [RANK] }. */
  public static final String TAG_OUTPUT = "RANKWIRE_TAG_OUTPUT";

  /** If a template sets this to a rank's number, that rank's JVM waits for a debugger. */
  public static final String DEBUG_RANK = "RANKWIRE_DEBUG_RANK";

  /** If a template sets this, each rank's output is also written to a file in that folder. */
  public static final String OUTPUT_FOLDER = "RANKWIRE_OUTPUT_FOLDER";

  public static final String PMI_FD = "PMI_FD";
  public static final String PMI_RANK = "PMI_RANK";
  public static final String PMI_SIZE = "PMI_SIZE";

  private RankEnvironment() {}
}

package dev.rankwire.pmi.protocol;

import java.util.List;

/**
 * What an agent and its pod's PMIx server say to each other. {@link PmixCodec} has the bytes. In
 * every text one char is one byte, and <em>data</em> is opaque to the agent.
 */
public sealed interface PmixMessage {
  /**
   * A rank of a process group, which PMIx calls a namespace.
   *
   * @param group 0 for the ranks that the job starts with, and else a {@link ProcessGroup}'s number
   */
  record Proc(int group, int rank) {
    /** As a rank: all of the group's. */
    public static final int WILDCARD = -2;
  }

  /**
   * A rank of this pod.
   *
   * @param nodeRank its number among the pod's ranks of all groups
   * @param cpus those that it is bound to, such as "2,3", or the empty text
   */
  record LocalRank(int rank, int program, int nodeRank, String cpus) {}

  /** From the agent: a group that ranks may be of, or ask about. {@code pods} has each rank's. */
  record Namespace(int group, int universe, List<Integer> pods, List<LocalRank> here)
      implements PmixMessage {}

  /** Answers a {@link Namespace}: its ranks may connect to this port of the loopback address. */
  record Registered(int port) implements PmixMessage {}

  /** What a rank of this pod has committed for the ranks of other pods. */
  record Committed(Proc proc, String data) implements PmixMessage {}

  /** The rank waits to be killed. */
  record Aborted(Proc proc, int status) implements PmixMessage {}

  /** From the server, which expects a {@link Reply} with the same id. */
  record Request(int id, Operation operation) implements PmixMessage {}

  /** From the agent. {@code number} and {@code data} are as the {@link Operation} says. */
  record Reply(int id, Status status, long number, String data) implements PmixMessage {}

  /** How an operation ended. */
  enum Status {
    SUCCESS,
    NOT_FOUND,
    DUPLICATE_KEY,
    TIMEOUT,
    FAILED_TO_LAUNCH
  }

  /** What ranks ask of the job. */
  sealed interface Operation {}

  /** The rank has called {@code PMIx_Init}. */
  record Initialize(Proc proc) implements Operation {}

  /** The rank has called {@code PMIx_Finalize}. */
  record Finalize(Proc proc) implements Operation {}

  /**
   * All of this pod's ranks among {@code procs} have arrived. The reply comes when the other pods'
   * have too, with the data that is collected. Its number is a context id, which is the same in all
   * those pods, and differs from that of any other fence among a part of the job.
   *
   * @param name tells fences among the same ranks apart, and is empty for {@code PMIx_Fence}
   */
  record Fence(String name, List<Proc> procs, Collection collection, String data)
      implements Operation {}

  /** Whether a {@link Fence} returns every pod's data. */
  enum Collection {
    NONE,
    /** The data is only what ranks have committed, so they can also ask for it later. */
    OPTIONAL,
    REQUIRED
  }

  /** Asks for what a rank of another pod has {@link Committed}, and waits until it has. */
  record DirectModex(Proc proc, int timeoutSeconds) implements Operation {}

  /** With {@code untilRead}, the first look-up withdraws the name. */
  record Publish(String name, String data, boolean untilRead) implements Operation {}

  /** A time-out of 0 is none, here and in {@link DirectModex}. */
  record Lookup(String name, boolean waits, int timeoutSeconds) implements Operation {}

  /** Withdraws a name. */
  record Unpublish(String name) implements Operation {}

  /** The reply's number is the new group's. */
  record Spawn(Proc parent, List<SpawnRequest.Program> programs) implements Operation {}
}

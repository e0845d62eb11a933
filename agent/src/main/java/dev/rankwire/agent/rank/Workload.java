package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.Signal;
import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.List;

/**
 * The processes that a pod runs for the job: its ranks, or what {@code launch: Mpirun} starts. What
 * they do is reported to {@link RankEvents}. The defaults suit a workload whose ranks the agent
 * does not see.
 */
public interface Workload {
  /** What this pod tells pod 0 of itself. {@link #start} gets that of every pod, in order. */
  String joinAddress();

  /** Returns whether all started. If not, that has been reported as a failure. */
  boolean start(List<String> addresses);

  /**
   * Takes a message from pod 0 about a spawn, a remote command or a lost rank. Throws {@link
   * dev.rankwire.pmi.protocol.ProtocolException} if this kind of workload has no such thing.
   *
   * @param stopping whether the attempt has failed, so that no rank may start
   */
  void accept(LinkMessage message, boolean stopping);

  /** Whether the attempt has to wait for any of the processes. */
  boolean anyAlive();

  void signal(Signal signal);

  /** The last lines of the process that a failure of this rank is about, or none. */
  List<String> lastOutputOf(int rank);

  /** The attempt is ending because that pod is lost. */
  default void podLost(int pod) {}

  /** See {@link Ranks#freezeAborted}. */
  default void freezeAborted() {}

  /** See {@link Ranks#killAborted}. */
  default void killAborted() {}

  /** See {@link Ranks#killRemainsOf}. */
  default void killRemainsOf(int rank) {}

  /** See {@link Ranks#close}. */
  default void close() {}
}

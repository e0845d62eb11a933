package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.Signal;
import java.util.List;

/** The processes that a pod runs for the job: its ranks, or what {@code launch: Mpirun} starts. */
public interface Workload {
  /** Whether the attempt has to wait for any of them. */
  boolean anyAlive();

  void signal(Signal signal);

  /** The last lines of whichever of them a failure with this rank is about, or none. */
  List<String> lastOutputOf(int rank);
}

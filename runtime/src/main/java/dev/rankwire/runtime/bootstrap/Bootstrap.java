package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's connection to its launcher. Only {@link #abort} and {@link #crash} may be called from a
 * second thread, and {@link #get} while another waits in {@link #fence}.
 */
public interface Bootstrap {
  int rank();

  int size();

  /** The index of the pod that runs {@code rank}. Ranks of one pod can share memory. */
  int podOf(int rank);

  /** The ranks of this rank's pod, itself included, in rising order. */
  default int[] ranksInPod() {
    int[] ranks = new int[size()];
    int count = 0;
    for (int other = 0; other < ranks.length; other++) {
      if (podOf(other) == podOf(rank())) {
        ranks[count++] = other;
      }
    }
    return Arrays.copyOf(ranks, count);
  }

  /**
   * Publishes a value, which other ranks can read after the next {@link #fence}. A key has at most
   * 64 characters and a value 1,000, all printable ASCII other than the space and {@code =}.
   */
  void put(String key, String value);

  /** Blocks until every rank of the job has called it as often as this one. */
  void fence();

  /** A value published before the last fence, or null if there is none. */
  @Nullable String get(String key);

  /** The index of this rank's command among those that its group was started with. */
  default int appNumber() {
    return 0;
  }

  /** How many processes the job expects to have in all. */
  default int universeSize() {
    return size();
  }

  /** This rank's pod as JOB/POD, alike in all process groups, if the launcher has such a name. */
  default @Nullable String podName() {
    return null;
  }

  /** The process that started this pod's ranks, or 0 if there is none that this one can see. */
  default long launcherPid() {
    return 0;
  }

  /** The number by which the agent reports on this group's rank 0. It counts through all groups. */
  default int firstRankInJob() {
    return 0;
  }

  /** The port on which the ranks that spawned this group wait for it, or null. */
  default @Nullable String parentPort() {
    return null;
  }

  /** Starts a process group, and returns the empty text or else why it could not. */
  default String spawn(SpawnRequest request) {
    return "this launcher cannot spawn. Start the program with rankwire mpiexec.";
  }

  /** Asks the job's name service. Returns null if it refuses, and else for a look-up the port. */
  @Nullable String serviceName(NameOperation operation, String service, String port);

  /** Tells the launcher, once for each transport, that this rank has reached a peer by it. */
  void reportTransport(String name);

  /** Tells the launcher of something that the job's owner should know, such as a fall-back. */
  void reportWarning(String message);

  /**
   * Sets the one listener for the launcher's messages with that verb, from the rank's start until
   * {@link #finish}. It runs on any thread, and must not block. Only Rankwire's agent sends any.
   */
  default void listen(ControlMessage.Verb verb, Consumer<ControlMessage> listener) {}

  /** Replies to a message that a listener got, from any thread. */
  default void reply(ControlMessage reply) {}

  /**
   * In a job that survives its ranks' deaths, says that the job can survive this rank's from now
   * on.
   */
  default void reportJoined() {}

  /** Says that this rank can save its work when it is asked to terminate. */
  default void reportWatchesTermination() {}

  /** Ends this rank as a failure, and with it a job that does not survive that. */
  default void crash(String cause) {
    abort(1, cause);
  }

  /** Ends the whole job with {@code status}, naming this rank and {@code cause}. */
  void abort(int status, String cause);

  /** Tells the launcher that this rank has finalized, so that its exit is not a failure. */
  void finish();
}

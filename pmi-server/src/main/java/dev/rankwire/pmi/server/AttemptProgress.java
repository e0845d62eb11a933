package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt's agents have told this server. It is soft state: a new server starts from {@link
 * #NONE} and learns it all again as agents reconnect.
 *
 * @param connectedPods how many agents are connected now, other than to wait for a restart in
 *     place; a drop is no evidence of a failure
 * @param ranksStarted whether every pod has started its ranks
 * @param transports sorted; {@code external} stands for another MPI library
 * @param warnings distinct, oldest first
 * @param failure the attempt's first failure, as pod 0 decided it
 * @param stoppedPods a bit for each pod whose agent has said that it has stopped its ranks for good
 * @param waitingPods a bit for each of those whose agent waits for a restart in place
 * @param outcome what those agents say of the attempt, preferring the pod where it failed
 * @param watchesTermination whether every rank can save its work when it is asked to terminate
 */
public record AttemptProgress(
    int connectedPods,
    boolean ranksStarted,
    List<String> transports,
    List<String> warnings,
    @Nullable Failure failure,
    BigInteger stoppedPods,
    BigInteger waitingPods,
    @Nullable PodOutcome outcome,
    boolean watchesTermination) {

  public static final AttemptProgress NONE =
      new AttemptProgress(0, false, List.of(), List.of(), null, BigInteger.ZERO);

  /** Of an attempt that neither restarts in place nor grows. */
  public AttemptProgress(
      int connectedPods,
      boolean ranksStarted,
      List<String> transports,
      List<String> warnings,
      @Nullable Failure failure,
      BigInteger stoppedPods) {
    this(
        connectedPods,
        ranksStarted,
        transports,
        warnings,
        failure,
        stoppedPods,
        BigInteger.ZERO,
        null,
        false);
  }

  public boolean hasStopped(int pod) {
    return stoppedPods.testBit(pod);
  }

  public boolean awaitsRestart(int pod) {
    return waitingPods.testBit(pod);
  }
}

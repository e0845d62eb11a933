package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt's agents have told this server. It is soft state: a new server starts from {@link
 * #NONE} and learns it all again as agents reconnect.
 *
 * @param connectedPods how many agents are connected now; a drop is no evidence of a failure
 * @param ranksStarted whether every pod has started its ranks
 * @param transports sorted; {@code external} stands for another MPI library
 * @param warnings distinct, oldest first
 * @param failure the attempt's first failure, as pod 0 decided it
 */
public record AttemptProgress(
    int connectedPods,
    boolean ranksStarted,
    List<String> transports,
    List<String> warnings,
    @Nullable Failure failure) {

  public static final AttemptProgress NONE =
      new AttemptProgress(0, false, List.of(), List.of(), null);
}

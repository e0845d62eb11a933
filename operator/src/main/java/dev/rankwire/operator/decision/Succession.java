package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.PodSetStatus;
import dev.rankwire.pmi.server.Successor;
import java.util.Optional;

/** Reads from a status what agents that wait for a restart in place are to be told. */
public final class Succession {
  private Succession() {}

  /**
   * What follows attempt {@code number}, or empty if that is still open. A stale status will do: a
   * pod that it sends into an attempt which has since ended is told to stop there.
   */
  public static Optional<Successor> after(int number, AttemptStatus latest) {
    if (number > latest.number()
        || (number == latest.number() && (latest.live() || latest.keepsPods()))) {
      return Optional.empty();
    }
    if (number + 1 != latest.number() || !latest.restartedInPlace()) {
      return Optional.of(Successor.NONE);
    }
    PodSetStatus pods = requireNonNull(latest.podSet());
    return Optional.of(
        new Successor(
            latest.number(),
            pods.count(),
            index -> index < pods.count() && pods.creatorOf(index) < latest.number()));
  }
}

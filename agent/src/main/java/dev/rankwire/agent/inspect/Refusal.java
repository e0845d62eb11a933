package dev.rankwire.agent.inspect;

import java.io.IOException;

/** Why a rank cannot show what was asked for, as a sentence for the user. */
final class Refusal extends IOException {
  private static final long serialVersionUID = 1L;

  /** {@code predicate} follows the rank's name. */
  Refusal(int rank, String predicate) {
    super("rank " + rank + " " + predicate);
  }
}

package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;
import org.jspecify.annotations.Nullable;

/**
 * What the server must know to admit an attempt's agents.
 *
 * @param successor null until it is known what follows the attempt
 */
public record AttemptSpec(
    JobShape shape, Credential credential, State state, @Nullable Successor successor) {

  /** What an attempt's agents may do. */
  public enum State {
    /** They may connect, but not all of them, since ranks start when all have. */
    HELD,
    LIVE,
    /** They are told to stop. */
    ENDED
  }

  public AttemptSpec(JobShape shape, Credential credential, State state) {
    this(shape, credential, state, null);
  }

  /** A live attempt. */
  public AttemptSpec(JobShape shape, Credential credential) {
    this(shape, credential, State.LIVE);
  }
}

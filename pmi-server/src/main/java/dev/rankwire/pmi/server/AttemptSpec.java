package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;

/** What the server must know to admit an attempt's agents. */
public record AttemptSpec(JobShape shape, Credential credential, State state) {

  /** What an attempt's agents may do. */
  public enum State {
    /** They may connect, but not all of them, since ranks start when all have. */
    HELD,
    LIVE,
    /** They are told to stop. */
    ENDED
  }

  /** A live attempt. */
  public AttemptSpec(JobShape shape, Credential credential) {
    this(shape, credential, State.LIVE);
  }
}

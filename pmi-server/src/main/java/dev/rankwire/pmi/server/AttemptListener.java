package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.AttemptId;

/** Hears that an attempt's {@link AttemptProgress} has changed. */
@FunctionalInterface
public interface AttemptListener {
  /** Runs on an I/O thread, in order for any one attempt, and must not block. */
  void changed(AttemptId id, AttemptProgress progress);
}

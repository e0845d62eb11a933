package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.AttemptId;
import java.util.Optional;

/** Where the server looks up the attempt that an agent claims to belong to. */
@FunctionalInterface
public interface AttemptDirectory {
  /**
   * Empty if the attempt is unknown. An agent that is turned away tries again, so a cache that lags
   * does no harm. This runs on an I/O thread for any caller at all, and must not block.
   */
  Optional<AttemptSpec> find(AttemptId id);
}

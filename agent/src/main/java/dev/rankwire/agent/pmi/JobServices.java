package dev.rankwire.agent.pmi;

import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.function.Consumer;

/** What all process groups of a job share. Service names are kept beside the job's own keys. */
public record JobServices(KeyClient names, Spawner spawner) {
  /** Starts process groups. */
  public interface Spawner {
    /** {@code asker} hears the empty text once the new ranks have initialized, or else why not. */
    void spawn(SpawnRequest request, Consumer<String> asker);
  }
}

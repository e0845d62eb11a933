package dev.rankwire.runtime.registry;

import org.jspecify.annotations.Nullable;

/** The subjects under which settings and counters are listed. A parent precedes its children. */
public enum Category {
  MESSAGING(null, "Matching, protocols and flow control."),
  PROGRESS(null, "How a rank waits."),
  COLLECTIVES(null, "Collectives and their algorithms."),
  COMMUNICATOR(null, "What is kept for each communicator."),
  WINDOW(null, "What is kept for each window."),
  TRANSPORTS(null, "How ranks reach each other."),
  SELF(TRANSPORTS, "A rank's messages to itself."),
  SHM(TRANSPORTS, "Shared memory, inside a pod."),
  TCP(TRANSPORTS, "TCP."),
  VERBS(TRANSPORTS, "RDMA over InfiniBand or RoCE."),
  ;

  private final @Nullable Category parent;
  private final String description;

  Category(@Nullable Category parent, String description) {
    this.parent = parent;
    this.description = description;
  }

  public @Nullable Category parent() {
    return parent;
  }

  public String description() {
    return description;
  }
}

package dev.rankwire.agent;

import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.pmi.protocol.LinkMessage;

/** What stands in for the server when an attempt runs inside a job with {@code launch: Mpirun}. */
public interface NestedAttempt {
  /** Pod 0 of several is ready for the others to be started. */
  void listening(Endpoint leader);

  /** All agents are connected, and the ranks are about to start. */
  void starting();

  /** Anything that the server would be told. */
  void report(LinkMessage message);
}

package dev.rankwire.agent.ssh;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Link;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.LinkMessage.CallVerb;

/** Sends one call's messages to the pod at its other end. */
record CallChannel(EventLoop loop, Link link, int pod, int peer, int id) {
  static final int INPUT = 0;
  static final int OUTPUT = 1;
  static final int ERRORS = 2;

  /** A byte may take two on a link, and this many then still fit an agent's longest message. */
  static final int PIECE_BYTES = 4000;

  /** From any thread. */
  void send(CallVerb verb, int number, String bytes) {
    loop.post(() -> link.send(new Call(pod, peer, id, verb, number, bytes)));
  }

  void send(CallVerb verb, int number) {
    send(verb, number, "");
  }
}

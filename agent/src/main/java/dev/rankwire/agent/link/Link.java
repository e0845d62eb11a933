package dev.rankwire.agent.link;

import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.Optional;

/**
 * One end of an authenticated connection. Sending never waits, and a broken link drops what is
 * sent.
 */
@FunctionalInterface
public interface Link {
  void send(LinkMessage message);

  /** For a process that is about to exit: waits a moment for the message to leave. */
  default void sendLast(LinkMessage message) throws InterruptedException {
    send(message);
  }

  /** Why the link has no connection for the moment. The other end may be back soon, or dead. */
  default Optional<String> interruption() {
    return Optional.empty();
  }

  /** What happens on a link, reported on the event loop. */
  interface Listener {
    void opened(Link link);

    /** Throwing {@link dev.rankwire.pmi.protocol.ProtocolException} closes the link. */
    void received(LinkMessage message);

    void closed(String reason);
  }
}

package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.pmi.protocol.ProtocolException;

/**
 * Pod 0's link to itself, with no socket, so that its {@code MemberAgent} works like any other
 * pod's.
 */
public final class LocalLink {
  private LocalLink() {}

  public static void join(EventLoop loop, Link.Listener one, Link.Listener other) {
    one.opened(towards(loop, other));
    other.opened(towards(loop, one));
  }

  private static Link towards(EventLoop loop, Link.Listener listener) {
    return message ->
        loop.post(
            () -> {
              try {
                listener.received(message);
              } catch (ProtocolException e) {
                listener.closed(Connection.reasonOf(e));
              }
            });
  }
}

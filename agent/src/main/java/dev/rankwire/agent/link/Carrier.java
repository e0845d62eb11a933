package dev.rankwire.agent.link;

/** A connection, as the {@link ResumingLink} that it carries sees it. */
interface Carrier extends Link {
  /** How a connection ended, which tells whether the other end may call again. */
  enum Ending {
    /** For good: an end hung up or broke the protocol, or the kernel closed a dead one's socket. */
    CLOSED,
    /** By the network, by an end that gave up only this connection, or by a death in mid-read. */
    RESET,
    SILENT
  }

  /** When the latest message arrived, be it a ping, by {@link System#nanoTime}. */
  long lastHeardNanos();

  /** Known once the listener has been told that the connection is closed. */
  Ending ending();

  /** The other end sees {@code CLOSED} as that, and any other ending as a reset. */
  void disconnect(Ending ending, String reason);
}

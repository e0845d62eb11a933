package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.BulkTransfer;

/** What the eager and rendezvous protocols need from the link that they run on. */
public interface LinkControl {
  int peer();

  /** The peer's number for this rank, which differs from its rank if their groups differ. */
  int source();

  /** Whether the link has, or may yet get, a reliable connection. RDMA needs one. */
  boolean mayUseRdma();

  /** Whether the peer is ready to receive, and the link has neither failed nor closed. */
  boolean isEstablished();

  /** Sends a frame that needs no credit, now or as soon as the reliable connection has room. */
  void sendControl(int kind, long word0, long word1, long word2);

  /** Reports a finished transfer, unless the transport is closing. */
  void complete(BulkTransfer.Completion completion);

  /** Has every poll make progress on this link, until it is idle again. */
  void activate();

  /** Stops the link and tells the peer. The sink hears of it at the end of a poll. */
  void fail(String cause);
}

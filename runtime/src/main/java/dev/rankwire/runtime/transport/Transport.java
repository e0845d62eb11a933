package dev.rankwire.runtime.transport;

/**
 * One way of moving frames between ranks. Its constructor takes a {@link TransportContext},
 * publishes the rank's address through the bootstrap, and throws {@link TransportException} if the
 * transport cannot work here. Everything else is called after the next fence, by one thread at a
 * time, which need not always be the same.
 */
public interface Transport extends AutoCloseable {
  /** The name that {@code RANKWIRE_TRANSPORTS} and the job's status use. */
  String name();

  /** What a process of another group needs to reach this rank, for its {@link EndpointAddress}. */
  String address();

  /**
   * Checks what can only be known from the other ranks' addresses, such as a route to them.
   *
   * @throws TransportException if this rank cannot reach the job by this transport
   */
  default void verify() {}

  /**
   * Prepares for a peer that has just been added to the {@link RemoteGroups}. That peer must not
   * ask for its link to this rank until this has returned.
   */
  default void addPeer(int peer) {}

  /**
   * The link to a peer, which starts to connect if it has not. It does not wait for the peer, and
   * may be called from inside the sink. Frames may arrive from a peer before its link is asked for.
   *
   * @throws TransportException if the peer is known to be out of reach
   */
  Link link(int peer);

  /**
   * Without blocking, sends what is buffered and hands a bounded number of frames and failures to
   * the sink. It is the only method that calls the sink or a completion.
   *
   * @return whether anything happened
   */
  boolean poll();

  /** Whether to {@link #poll} it on every turn of a wait, even while it is quiet. */
  default boolean isPolledOnEveryTurn() {
    return false;
  }

  /** Sleeps until {@link #poll} may have work, but for no longer than about {@code nanos}. */
  void await(long nanos);

  /** Releases everything. Frames that were not delivered by now are lost. */
  @Override
  void close();
}

package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;

/**
 * Frames between the ranks of one pod. A peer's inbox is mapped when it is first sent to.
 *
 * <p>A rank has one of these for its own process group, and opens a second when it first connects
 * to another group. They cannot share an inbox, because the first divides its memory among a known
 * number of senders.
 */
public final class ShmTransport implements Transport {
  public static final String NAME = "shm";

  private static final int LOOKS_WHILE_WARMING = 48;

  private final FrameSink sink;
  private final OwnInbox inbox;
  private final InboxReader reader;
  private final CmaTransfers cma;
  private final PeerTable peers;
  private final LineWarmer warmer;

  private ShmTransport(FrameSink sink, OwnInbox inbox, PeerTable peers, LineWarmer warmer) {
    this.warmer = warmer;
    this.sink = sink;
    this.inbox = inbox;
    this.reader = inbox.reader;
    this.cma = inbox.cma;
    this.peers = peers;
  }

  public static ShmTransport forOwnGroup(TransportContext context) {
    int[] ranksInPod = context.bootstrap().ranksInPod();
    if (ranksInPod.length > InboxLayout.MAX_SENDERS) {
      throw new TransportException(
          "shared memory serves at most " + InboxLayout.MAX_SENDERS + " ranks in a pod");
    }
    OwnInbox inbox = new OwnInbox(context, InboxLayout.forPod(ranksInPod.length), ranksInPod);
    LineWarmer warmer = new LineWarmer();
    return new ShmTransport(
        context.sink(), inbox, new OwnGroupPeers(context.bootstrap(), inbox, warmer), warmer);
  }

  public static ShmTransport forRemoteGroups(TransportContext context) {
    int[] peerBySlot = new int[InboxLayout.MAX_SENDERS];
    OwnInbox inbox = new OwnInbox(context, InboxLayout.FOR_REMOTE_GROUPS, peerBySlot);
    return new ShmTransport(
        context.sink(),
        inbox,
        new RemoteGroupPeers(context.remoteGroups(), inbox, peerBySlot),
        new LineWarmer());
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String address() {
    return inbox.address.format();
  }

  @Override
  public void addPeer(int peer) {
    peers.add(peer);
  }

  @Override
  public Link link(int peer) {
    return peers.link(peer);
  }

  @Override
  public boolean poll() {
    return cma.completeOne() || reader.poll() || cma.help() || peers.onIdlePoll(sink);
  }

  /** Passes a few nanoseconds, or fewer if a frame comes. */
  @CompilationRoot
  public void spin(int looks) {
    if (!reader.expectFrame(warmer.onSpin() ? LOOKS_WHILE_WARMING : looks)) {
      Thread.onSpinWait();
    }
  }

  @Override
  public void await(long nanos) {
    reader.await(nanos);
    peers.checkLiveness();
  }

  @Override
  public void close() {
    peers.close();
    inbox.close();
  }
}

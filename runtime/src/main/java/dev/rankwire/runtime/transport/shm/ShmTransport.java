package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import org.jspecify.annotations.Nullable;

/**
 * Frames between the ranks of one pod. A peer's inbox is mapped when it is first sent to.
 *
 * <p>A rank has one of these for its own process group, and opens a second when it first connects
 * to another group. They cannot share an inbox, because in a pod of two ranks the first relies on
 * having only one sender.
 */
public final class ShmTransport implements Transport {
  public static final String NAME = "shm";

  private final FrameSink sink;
  private final OwnInbox inbox;
  private final InboxReader reader;
  private final CmaTransfers cma;
  private final PeerTable peers;
  private @Nullable InboxWriter newestWriter;

  private ShmTransport(FrameSink sink, OwnInbox inbox, PeerTable peers) {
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
    OwnInbox inbox = new OwnInbox(context, ranksInPod);
    return new ShmTransport(context.sink(), inbox, new OwnGroupPeers(context.bootstrap(), inbox));
  }

  public static ShmTransport forRemoteGroups(TransportContext context) {
    int[] peerBySlot = new int[InboxLayout.MAX_SENDERS];
    OwnInbox inbox = new OwnInbox(context, peerBySlot);
    return new ShmTransport(
        context.sink(), inbox, new RemoteGroupPeers(context.remoteGroups(), inbox, peerBySlot));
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
    Link link = peers.link(peer);
    if (link instanceof InboxWriter writer) {
      newestWriter = writer;
    }
    return link;
  }

  @Override
  public boolean poll() {
    if (cma.completeOne() || reader.poll() || cma.help()) {
      return true;
    }
    if (newestWriter != null) {
      newestWriter.onIdle();
    }
    return peers.onIdlePoll(sink);
  }

  /**
   * Receives the next frame without the sink, if it starts with these two words and its payload
   * fits. While the inbox is empty, it looks up to {@code spins} more times.
   *
   * @return the payload's length, or -1 if the frame, if any, is left for a poll
   */
  public int take(long word0, long word1, Region payload, int spins) {
    for (int spin = 0; !reader.hasFrame(); spin++) {
      if (spin == spins) {
        return -1;
      }
      if (newestWriter != null) {
        newestWriter.onIdle();
      }
      if (!expectFrame()) {
        Thread.onSpinWait();
      }
    }
    return reader.take(word0, word1, payload);
  }

  /** Spins on the inbox alone for a few nanoseconds, and returns whether it has a frame. */
  public boolean expectFrame() {
    return reader.expectFrame();
  }

  @Override
  public void await(long nanos) {
    reader.await(nanos);
    peers.checkLiveness();
  }

  /** A rank's process is known to have ended, so a frame that it was writing will never come. */
  public void onDeath(int peer) {
    peers.onDeath(peer);
  }

  @Override
  public void close() {
    peers.close();
    inbox.close();
  }
}

package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.TransportException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The pod's ranks of this rank's own process group. They are known from the start, so a rank's
 * sender slot is its index in the pod. An inbox stays mapped until the transport closes, so a link
 * is the {@link RingWriter} itself.
 */
final class OwnGroupPeers extends PeerTable {
  private static final String KEY_PREFIX = "rankwire-shm-1-";

  /** A rank that only tests, or shares its waits among threads, never sleeps on the inbox. */
  private static final int IDLE_POLLS_PER_CLOCK_READING = 1024;

  private final Bootstrap bootstrap;
  private final OwnInbox own;
  private final LineWarmer warmer;
  private final int[] ranksInPod;
  private final Map<Integer, RingWriter> writers = new HashMap<>();

  /** Publishes the inbox's address. */
  OwnGroupPeers(Bootstrap bootstrap, OwnInbox own, LineWarmer warmer) {
    super(own.reader, IDLE_POLLS_PER_CLOCK_READING);
    this.bootstrap = bootstrap;
    this.own = own;
    this.warmer = warmer;
    ranksInPod = bootstrap.ranksInPod();
    bootstrap.put(KEY_PREFIX + bootstrap.rank(), own.address.format());
  }

  @Override
  Link link(int peer) {
    RingWriter writer = writers.get(peer);
    if (writer == null) {
      writer = attach(peer);
      writers.put(peer, writer);
    }
    return writer;
  }

  private RingWriter attach(int peer) {
    PeerInbox inbox = new PeerInbox(peer, addressOf(peer), own);
    try {
      if (!inbox.map(own.mappings)) {
        throw new TransportException(
            "process " + inbox.address.pid() + " is not that rank of this job any more");
      }
    } catch (IOException e) {
      throw new TransportException(
          "cannot open its shared memory: "
              + e
              + ". "
              + OpenFileLimit.adviceOr(
                  "It has ended, or it runs as another user or in another PID namespace."),
          e);
    }
    int slot = slotOf(bootstrap.rank());
    own.address.writeTo(inbox.senderEntry(slot));
    watch(inbox);
    return inbox.newWriter(slot, warmer);
  }

  /** A peer that has sent a frame has left its address, so a reply needs no PMI look-up. */
  private InboxAddress addressOf(int peer) {
    InboxAddress left = InboxAddress.readFrom(own.memory + InboxLayout.senderOffset(slotOf(peer)));
    if (left != null) {
      return left;
    }
    String published = bootstrap.get(KEY_PREFIX + peer);
    if (published == null) {
      throw new TransportException(
          "it offers no shared memory. Give every rank the same RANKWIRE_TRANSPORTS and version.");
    }
    return InboxAddress.parse(published);
  }

  private int slotOf(int rank) {
    return Arrays.binarySearch(ranksInPod, rank);
  }
}

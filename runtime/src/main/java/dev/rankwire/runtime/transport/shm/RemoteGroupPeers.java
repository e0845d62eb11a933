package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.RemoteGroups;
import dev.rankwire.runtime.transport.TransportException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The pod's ranks of other process groups, which come and go. The inbox's owner assigns each a
 * sender slot, and writes the peer's address there for the peer to find. When a peer ends, its slot
 * is freed and its inbox is unmapped.
 */
final class RemoteGroupPeers extends PeerTable {
  /** Few, because a rank that sleeps on another transport polls this one only between sleeps. */
  private static final int IDLE_POLLS_PER_CLOCK_READING = 64;

  private final RemoteGroups remoteGroups;
  private final OwnInbox own;
  private final int[] peerBySlot;
  private final BitSet takenSlots = new BitSet();
  private final Map<Integer, RemoteLink> links = new HashMap<>();
  private int lastSlot;

  RemoteGroupPeers(RemoteGroups remoteGroups, OwnInbox own, int[] peerBySlot) {
    super(own.reader, IDLE_POLLS_PER_CLOCK_READING);
    this.remoteGroups = remoteGroups;
    this.own = own;
    this.peerBySlot = peerBySlot;
  }

  @Override
  void add(int peer) {
    // Round-robin, so that a freed slot stays unused for as long as possible.
    int slot = takenSlots.nextClearBit(lastSlot);
    slot = slot < peerBySlot.length ? slot : takenSlots.nextClearBit(0);
    if (slot >= peerBySlot.length) {
      throw new TransportException(
          "shared memory serves at most " + peerBySlot.length + " ranks of other groups at once");
    }
    String address = remoteGroups.addressOf(peer).addresses().get(ShmTransport.NAME);
    PeerInbox inbox = new PeerInbox(peer, InboxAddress.parse(Objects.requireNonNull(address)), own);
    lastSlot = slot;
    takenSlots.set(slot);
    peerBySlot[slot] = peer;
    inbox.address.writeTo(own.memory + InboxLayout.senderOffset(slot));
    links.put(peer, new RemoteLink(inbox, slot));
    watch(inbox);
  }

  @Override
  Link link(int peer) {
    RemoteLink link = links.get(peer);
    if (link == null) {
      throw new TransportException(ENDED);
    }
    if (link.mapping == null) {
      link.attach();
    }
    return link;
  }

  @Override
  void release(int peer) {
    RemoteLink link = Objects.requireNonNull(links.remove(peer));
    link.unmap();
    own.reader.release(link.slot);
    takenSlots.clear(link.slot);
  }

  @Override
  void close() {
    links.values().forEach(RemoteLink::unmap);
  }

  /** Refuses frames once the peer's inbox is unmapped. */
  private final class RemoteLink implements InboxLink {
    final PeerInbox inbox;

    /** The peer's slot in this rank's inbox. */
    final int slot;

    @Nullable Arena mapping;
    private @Nullable RingWriter writer;

    RemoteLink(PeerInbox inbox, int slot) {
      this.inbox = inbox;
      this.slot = slot;
    }

    @Override
    public BulkTransfer bulk() {
      return inbox.cma;
    }

    @Override
    public boolean trySend(
        long word0, long word1, long word2, Region payload, long offset, int length) {
      return writer != null && writer.trySend(word0, word1, word2, payload, offset, length);
    }

    /**
     * Throws nothing: a peer that has ended may have left frames, which must be delivered first.
     */
    void attach() {
      mapping = Arena.ofShared();
      try {
        int ownSlot = inbox.map(mapping) ? findOwnSlot() : -1;
        if (ownSlot < 0) {
          fail(inbox, ENDED);
        } else {
          writer = inbox.newWriter(ownSlot, new LineWarmer());
        }
      } catch (IOException e) {
        fail(inbox, OpenFileLimit.adviceOr(ENDED));
      }
    }

    void unmap() {
      writer = null;
      inbox.forgetMapping();
      if (mapping != null) {
        mapping.close();
        mapping = null;
      }
    }

    /** The slot that the peer has assigned to this rank, or -1. */
    private int findOwnSlot() {
      for (int candidate = 0; candidate < InboxLayout.MAX_SENDERS; candidate++) {
        if (own.address.equals(InboxAddress.readFrom(inbox.senderEntry(candidate)))) {
          return candidate;
        }
      }
      return -1;
    }
  }
}

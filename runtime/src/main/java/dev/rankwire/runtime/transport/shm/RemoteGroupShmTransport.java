package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Frames between ranks that share a pod but not a process group. They have an inbox of their own,
 * because a group's inbox counts on knowing all its senders from the start. Here the owner gives
 * each guest a sender's slot, which the guest finds by its token. A guest that has ended costs no
 * memory.
 */
public final class RemoteGroupShmTransport implements Transport {
  private static final long LIVENESS_PERIOD_NANOS = Duration.ofMillis(100).toNanos();
  private static final int POLLS_PER_CLOCK_READING = 64;

  private final class Guest implements Link {
    final int peer;
    final int slot;
    final InboxAddress address;
    final CmaLink bulk;
    @Nullable Arena mapping;
    @Nullable InboxWriter writer;
    long theirs;
    boolean gone;
    String whyGone = "it has ended";

    Guest(int peer, int slot, InboxAddress address) {
      this.peer = peer;
      this.slot = slot;
      this.address = address;
      bulk = new CmaLink(address.pid(), copies);
    }

    @Override
    public TransportCounters traffic() {
      return TransportCounters.SHM;
    }

    @Override
    public int maxPayload() {
      return InboxLayout.MAX_PAYLOAD;
    }

    @Override
    public BulkTransfer bulk() {
      return bulk;
    }

    @Override
    public boolean trySend(
        long word0, long word1, long word2, Region payload, long offset, int length) {
      return writer != null && writer.trySend(word0, word1, word2, payload, offset, length);
    }

    /** A guest that has ended may have left frames, so that is reported only after them. */
    void attach() {
      mapping = Arena.ofShared();
      try {
        long mapped =
            MemoryFile.map(address.pid(), address.descriptor(), InboxLayout.BYTES, false, mapping);
        int sender = slotIn(mapped);
        if (sender >= 0 && tokenOf(mapped) == address.token()) {
          theirs = mapped;
          bulk.helpAt(CooperativeCopy.of(mapped));
          writer = new InboxWriter(mapped, sender, false, bulk);
          return;
        }
      } catch (IOException e) {
        whyGone = OpenFileLimit.adviceOr(whyGone);
      }
      depart();
    }

    void checkLiveness() {
      if ((writer != null && tokenOf(theirs) == 0)
          || !Files.exists(Path.of("/proc", Long.toString(address.pid())))) {
        depart();
      }
    }

    void depart() {
      if (!gone) {
        gone = true;
        reader.onDeath(slot);
        departed.add(this);
      }
    }

    void unmap() {
      writer = null;
      bulk.helpAt(null);
      if (mapping != null) {
        mapping.close();
        mapping = null;
      }
    }
  }

  private final FrameSink sink;
  private final Arena mappings = Arena.ofShared();
  private final Map<Integer, Guest> guests = new HashMap<>();
  private final Queue<Guest> departed = new ArrayDeque<>();
  private final int[] peerOfSlot = new int[InboxLayout.MAX_SENDERS];
  private final BitSet takenSlots = new BitSet();
  private final CmaTransfers copies;
  private final OwnInbox inbox;
  private final InboxReader reader;
  private int lastSlot;
  private int pollsUntilClock;
  private long livenessCheckedAt = System.nanoTime();

  public RemoteGroupShmTransport(TransportContext context) {
    sink = context.sink();
    long singleCopyBytes = context.registry().number(Setting.SHM_SINGLE_COPY_MIN);
    inbox = OwnInbox.create(mappings);
    copies = new CmaTransfers(inbox.memory(), singleCopyBytes, mappings);
    reader = new InboxReader(inbox.memory(), peerOfSlot, sink);
  }

  @Override
  public String name() {
    return "shm";
  }

  @Override
  public String address() {
    return inbox.address().format();
  }

  /** Lets a guest send. It must not ask for its link before this. */
  public void welcome(int peer, String address) {
    // Slots are taken in turn, so that one rests long before it changes hands.
    int slot = takenSlots.nextClearBit(lastSlot);
    slot = slot < peerOfSlot.length ? slot : takenSlots.nextClearBit(0);
    if (slot >= peerOfSlot.length) {
      throw new TransportException(
          "shared memory serves at most " + peerOfSlot.length + " ranks of other groups at once");
    }
    Guest guest = new Guest(peer, slot, InboxAddress.parse(address));
    lastSlot = slot;
    takenSlots.set(slot);
    peerOfSlot[slot] = peer;
    reader.onArrival(slot);
    guest.address.writeTo(inbox.memory() + InboxLayout.senderOffset(slot));
    guests.put(peer, guest);
  }

  @Override
  public Link link(int peer) {
    Guest guest = guests.get(peer);
    if (guest == null) {
      throw new TransportException("it has ended");
    }
    if (guest.mapping == null) {
      guest.attach();
    }
    return guest;
  }

  @Override
  public boolean poll() {
    if (copies.completeOne() || reader.poll() || copies.help()) {
      return true;
    }
    // The inbox was empty after these had gone, so their last frames have been delivered.
    if (!departed.isEmpty()) {
      dismiss(departed.remove());
      return true;
    }
    if (--pollsUntilClock < 0) {
      checkLiveness();
    }
    return false;
  }

  @Override
  public void await(long nanos) {
    reader.await(nanos);
  }

  @Override
  public void close() {
    guests.values().forEach(Guest::unmap);
    inbox.close();
    mappings.close();
  }

  private void checkLiveness() {
    pollsUntilClock = POLLS_PER_CLOCK_READING;
    long now = System.nanoTime();
    if (now - livenessCheckedAt >= LIVENESS_PERIOD_NANOS) {
      livenessCheckedAt = now;
      guests.values().forEach(Guest::checkLiveness);
    }
  }

  private void dismiss(Guest guest) {
    guest.unmap();
    guests.remove(guest.peer);
    takenSlots.clear(guest.slot);
    sink.onPeerFailed(guest.peer, guest.whyGone);
  }

  /** The slot that this rank has been given in a guest's inbox, or -1. */
  private int slotIn(long theirs) {
    for (int slot = 0; slot < InboxLayout.MAX_SENDERS; slot++) {
      if (inbox.address().equals(InboxAddress.readFrom(theirs + InboxLayout.senderOffset(slot)))) {
        return slot;
      }
    }
    return -1;
  }

  private static long tokenOf(long inbox) {
    return NativeMemory.getLongAcquire(inbox + InboxLayout.IDENTITY);
  }
}

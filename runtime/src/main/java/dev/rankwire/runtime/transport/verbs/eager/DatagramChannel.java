package dev.rankwire.runtime.transport.verbs.eager;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.connection.LinkControl;
import dev.rankwire.runtime.transport.verbs.connection.LinkEvent;
import dev.rankwire.runtime.transport.verbs.eager.PacketStore.Packet;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.SendComposer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Frames over unreliable datagrams, by go-back-N. A frame's words and payload are cut into packets,
 * which the sender keeps until they are acknowledged.
 *
 * <pre>
 * 0 the receiver's token   8 source rank   12 sequence   16 packets received   20 flags   24 bytes
 * </pre>
 */
public final class DatagramChannel implements EagerChannel {
  public static final int SOURCE = 8;
  public static final int HEADER_BYTES = 24;

  private static final int TOKEN = 0;
  private static final int SEQUENCE = 12;
  private static final int RECEIVED = 16;
  private static final int FLAGS = 20;

  private static final int ENDS_FRAME = 1;

  /** A later packet arrived in place of the next. */
  private static final int GAP = 2;

  private static final int WINDOW = 32;

  /** More than the longest frame needs at the smallest MTU. */
  private static final int MAX_QUEUED = 96;

  private static final long FIRST_TIMEOUT = Duration.ofMillis(10).toNanos();
  private static final long LONGEST_TIMEOUT = Duration.ofSeconds(1).toNanos();
  private static final long FIRST_CHECK = Duration.ofSeconds(1).toNanos();
  private static final long CHECK_INTERVAL = Duration.ofSeconds(10).toNanos();

  private final LinkControl link;
  private final EagerResources resources;
  private final LinkEvent.DatagramsConnected peer;
  private final SendComposer composer;
  private final int packetBytes;

  // The unacknowledged packets in order, and the next of them to put on the wire.
  private @Nullable Packet oldest;
  private @Nullable Packet newest;
  private @Nullable Packet cursor;

  private int queued;
  private int acknowledged;
  private int transmitted;
  private int window = WINDOW;
  private boolean gapRepaired;
  private long timeout;
  private long resendAt;
  private long checkAt;

  private int received;
  private boolean owesAcknowledgement;
  private boolean sawGap;
  private @Nullable Packet partialFrame;

  public DatagramChannel(
      LinkControl link, EagerResources resources, LinkEvent.DatagramsConnected peer) {
    this.link = link;
    this.resources = resources;
    this.peer = peer;
    this.composer = peer.endpoint().composer;
    this.packetBytes = peer.mtu() - HEADER_BYTES;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    int packets = Math.ceilDiv(FrameLayout.WORDS_BYTES + length, packetBytes);
    if (queued - acknowledged + packets > MAX_QUEUED || !resources.packets.has(packets)) {
      return false;
    }
    if (oldest == null) {
      restartTimers();
    }
    for (int done = 0, index = 0; index < packets; index++) {
      Packet packet = resources.packets.take();
      int start = index == 0 ? FrameLayout.WORDS_BYTES : 0;
      int bytes = Math.min(packetBytes - start, length - done);
      if (index == 0) {
        FrameLayout.putWords(packet.memory.address(), word0, word1, word2);
      }
      if (bytes > 0) {
        payload.read(offset + done, packet.memory.address() + start, bytes);
      }
      done += bytes;
      packet.bytes = start + bytes;
      packet.endsFrame = index == packets - 1;
      enqueue(packet);
    }
    resources.registry.add(Counter.VERBS_COPIED_BYTES, length);
    transmit();
    link.activate();
    return true;
  }

  public void onDatagram(long datagram, int bytes) {
    if (NativeMemory.getLong(datagram + TOKEN) != peer.endpoint().token) {
      return;
    }
    int flags = NativeMemory.getInt(datagram + FLAGS);
    int count = NativeMemory.getInt(datagram + RECEIVED);
    onAcknowledged(count);
    // Every packet behind a lost one reports the same gap, and one repair answers them all.
    if ((flags & GAP) != 0 && count == acknowledged && !gapRepaired) {
      gapRepaired = true;
      cursor = oldest;
    }
    link.activate();
    if (bytes == HEADER_BYTES) {
      return;
    }
    int ahead = NativeMemory.getInt(datagram + SEQUENCE) - received;
    owesAcknowledgement = true;
    sawGap = ahead > 0;
    if (ahead == 0) {
      peer.setup().datagramsReceived.setRelease(++received);
      take(datagram + HEADER_BYTES, bytes - HEADER_BYTES, (flags & ENDS_FRAME) != 0);
    }
  }

  /** The peer has received this many packets in all. */
  public void onAcknowledged(int count) {
    if (count - acknowledged <= 0 || count - transmitted > 0) {
      return;
    }
    while (oldest != null && oldest.sequence - count < 0) {
      dropOldest(oldest);
    }
    acknowledged = count;
    window = WINDOW;
    gapRepaired = false;
    restartTimers();
  }

  @Override
  public boolean isFlushed() {
    return oldest == null;
  }

  @Override
  public boolean progress() {
    if (oldest != null) {
      watchTimers();
    }
    boolean worked = transmit();
    if (owesAcknowledgement) {
      long datagram = composer.begin(HEADER_BYTES);
      if (datagram != 0) {
        send(datagram, 0, 0);
        worked = true;
      }
    }
    return worked;
  }

  @Override
  public boolean isIdle() {
    return oldest == null && !owesAcknowledgement;
  }

  @Override
  public boolean uses(Rail rail) {
    return peer.endpoint().rail == rail;
  }

  @Override
  public boolean drain() {
    return true;
  }

  @Override
  public void halt() {
    // The queue pair serves other peers too, and the device holds none of the program's memory.
  }

  @Override
  public void deliverRemaining() {
    // Every datagram comes with a completion.
  }

  @Override
  public void close() {
    while (oldest != null) {
      dropOldest(oldest);
    }
    if (partialFrame != null) {
      resources.partialFrames.release(partialFrame);
    }
  }

  private void enqueue(Packet packet) {
    packet.sequence = queued++;
    if (oldest == null || newest == null) {
      oldest = packet;
    } else {
      newest.next = packet;
    }
    newest = packet;
    if (cursor == null) {
      cursor = packet;
    }
  }

  private void dropOldest(Packet packet) {
    oldest = packet.next;
    if (cursor == packet) {
      cursor = oldest;
    }
    resources.packets.release(packet);
  }

  private boolean transmit() {
    boolean any = false;
    for (Packet packet = cursor;
        packet != null && packet.sequence - acknowledged < window;
        packet = cursor) {
      long datagram = composer.begin(HEADER_BYTES + packet.bytes);
      if (datagram == 0) {
        break;
      }
      NativeMemory.copy(packet.memory.address(), datagram + HEADER_BYTES, packet.bytes);
      resources.registry.add(Counter.VERBS_COPIED_BYTES, packet.bytes);
      send(datagram, packet.sequence, packet.endsFrame ? ENDS_FRAME : 0);
      if (packet.sequence == transmitted) {
        transmitted++;
      } else {
        resources.registry.add(Counter.VERBS_RETRANSMISSIONS, 1);
      }
      cursor = packet.next;
      any = true;
    }
    return any;
  }

  private void send(long datagram, int sequence, int flags) {
    NativeMemory.putLong(datagram + TOKEN, peer.token());
    NativeMemory.putInt(datagram + SOURCE, link.source());
    NativeMemory.putInt(datagram + SEQUENCE, sequence);
    NativeMemory.putInt(datagram + RECEIVED, received);
    NativeMemory.putInt(datagram + FLAGS, sawGap ? flags | GAP : flags);
    owesAcknowledgement = false;
    composer.sendTo(peer.address());
  }

  private void take(long address, int bytes, boolean endsFrame) {
    if (partialFrame == null && endsFrame) {
      deliver(address, bytes);
      return;
    }
    Packet frame = partialFrame == null ? resources.partialFrames.take() : partialFrame;
    partialFrame = frame;
    if (frame.bytes + bytes > frame.memory.byteSize()) {
      link.fail("a frame is too long");
      return;
    }
    NativeMemory.copy(address, frame.memory.address() + frame.bytes, bytes);
    resources.registry.add(Counter.VERBS_COPIED_BYTES, bytes);
    frame.bytes += bytes;
    if (endsFrame) {
      partialFrame = null;
      try {
        deliver(frame.memory.address(), frame.bytes);
      } finally {
        resources.partialFrames.release(frame);
      }
    }
  }

  private void deliver(long words, int bytes) {
    if (bytes < FrameLayout.WORDS_BYTES) {
      link.fail("a frame is too short");
    } else {
      resources.deliver(link.peer(), words, bytes - FrameLayout.WORDS_BYTES);
    }
  }

  private void restartTimers() {
    long now = System.nanoTime();
    timeout = FIRST_TIMEOUT;
    resendAt = now + timeout;
    checkAt = now + FIRST_CHECK;
  }

  /** Silence alone never ends the link. A peer that is silent gets one packet at a time. */
  private void watchTimers() {
    long now = System.nanoTime();
    if (now - resendAt >= 0) {
      cursor = oldest;
      window = 1;
      timeout = Math.min(2 * timeout, LONGEST_TIMEOUT);
      resendAt = now + timeout;
    }
    if (now - checkAt >= 0) {
      checkAt = now + CHECK_INTERVAL;
      peer.setup().requestCheck();
    }
  }
}

package dev.rankwire.runtime.transport.verbs;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Ordinary memory in equal blocks, made on demand up to a limit. All of a rank's datagram links
 * share it, so a peer with nothing under way costs none.
 */
final class PacketStore {
  /** A block, and its place in whichever list holds it. */
  static final class Packet {
    final MemorySegment memory;
    int bytes;
    int sequence;
    boolean endsFrame;
    @Nullable Packet next;

    private Packet(int capacity) {
      memory = Arena.ofAuto().allocate(capacity, Long.BYTES);
    }
  }

  private final int blockBytes;
  private int available;
  private @Nullable Packet free;

  PacketStore(int blocks, int blockBytes) {
    this.available = blocks;
    this.blockBytes = blockBytes;
  }

  boolean has(int blocks) {
    return available >= blocks;
  }

  Packet take() {
    available--;
    Packet packet = free == null ? new Packet(blockBytes) : free;
    free = packet.next;
    packet.next = null;
    packet.bytes = 0;
    return packet;
  }

  void give(Packet packet) {
    available++;
    packet.next = free;
    free = packet;
  }
}

package dev.rankwire.runtime.transport.verbs.eager;

import dev.rankwire.runtime.memory.BlockAllocator;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Ordinary memory in equal blocks, made on demand up to a limit. All of a rank's datagram links
 * share it, so a peer with nothing under way costs none.
 */
final class PacketStore implements AutoCloseable {
  /** A block, and its place in whichever list holds it. */
  static final class Packet {
    final MemorySegment memory;
    int bytes;
    int sequence;
    boolean endsFrame;
    @Nullable Packet next;

    private Packet(MemorySegment memory) {
      this.memory = memory;
    }
  }

  private final BlockAllocator allocator = new BlockAllocator(0);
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
    Packet packet = free == null ? new Packet(allocator.allocateUntilClosed(blockBytes)) : free;
    free = packet.next;
    packet.next = null;
    packet.bytes = 0;
    return packet;
  }

  void release(Packet packet) {
    available++;
    packet.next = free;
    free = packet;
  }

  @Override
  public void close() {
    allocator.close();
  }
}

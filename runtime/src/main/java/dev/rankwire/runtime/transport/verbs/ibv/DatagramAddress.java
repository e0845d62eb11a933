package dev.rankwire.runtime.transport.verbs.ibv;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * An address handle and queue pair number, at which a peer receives datagrams. It must outlive
 * every send to it.
 */
public final class DatagramAddress implements AutoCloseable {
  final long handle;
  final int queuePair;
  final int queueKey;

  private final Library library;

  public DatagramAddress(Device device, AddressVector addressVector, int queuePair, int queueKey) {
    this.library = device.library;
    this.queuePair = queuePair;
    this.queueKey = queueKey;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = arena.allocate(Structs.AhAttr.BYTES, Long.BYTES);
      addressVector.writeTo(attributes);
      handle = library.create("ibv_create_ah", device.domain, attributes.address());
    }
  }

  @Override
  public void close() {
    library.release("ibv_destroy_ah", handle);
  }
}

package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.rankwire.runtime.transport.verbs.ibv.Structs.SrqInitAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A receive queue that serves many queue pairs, which must be closed before it. */
public final class SharedReceiveQueue implements AutoCloseable {
  final long handle;

  private final Device device;

  public SharedReceiveQueue(Device device, int depth) {
    this.device = device;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = arena.allocate(SrqInitAttr.BYTES, Long.BYTES);
      attributes.set(JAVA_INT, SrqInitAttr.MAX_WR, depth);
      attributes.set(JAVA_INT, SrqInitAttr.MAX_SGE, 1);
      handle = device.library.create("ibv_create_srq", device.domain, attributes.address());
    }
  }

  public ReceiveRequest newReceiveRequest() {
    return new ReceiveRequest(device, Structs.Context.POST_SRQ_RECV, handle);
  }

  /** One that lasts only as long as the arena. */
  public ReceiveRequest newReceiveRequest(Arena arena) {
    return new ReceiveRequest(device, Structs.Context.POST_SRQ_RECV, handle, arena);
  }

  @Override
  public void close() {
    device.library.release("ibv_destroy_srq", handle);
  }
}

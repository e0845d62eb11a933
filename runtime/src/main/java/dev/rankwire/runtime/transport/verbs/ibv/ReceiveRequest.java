package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.RecvWr;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Sge;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** A reusable chain of work requests, each of which gives one buffer to one receive queue. */
public final class ReceiveRequest {
  public static final int MAX_CHAIN = 16;

  private static final int SGE = RecvWr.BYTES;
  private static final int BYTES = SGE + Sge.BYTES;
  private static final int REFUSED = MAX_CHAIN * BYTES;

  private final long chain;
  private final MemorySegment function;
  private final long queue;
  private int length;

  /** Lasts as long as the device is open. */
  ReceiveRequest(Device device, int operation, long queue) {
    this(device, operation, queue, (bytes, _) -> device.allocate(bytes));
  }

  ReceiveRequest(Device device, int operation, long queue, SegmentAllocator memory) {
    this.chain = memory.allocate(REFUSED + Long.BYTES, Long.BYTES).address();
    this.function = device.operation(operation);
    this.queue = queue;
  }

  /** Adds a buffer to the chain, and returns how many that has. */
  public int add(long id, long address, int bytes, int localKey) {
    long request = chain + (long) length * BYTES;
    NativeMemory.putLong(request + RecvWr.WR_ID, id);
    NativeMemory.putLong(request + RecvWr.NEXT, request + BYTES);
    NativeMemory.putLong(request + RecvWr.SG_LIST, request + SGE);
    NativeMemory.putInt(request + RecvWr.NUM_SGE, 1);
    NativeMemory.putLong(request + SGE + Sge.ADDR, address);
    NativeMemory.putInt(request + SGE + Sge.LENGTH, bytes);
    NativeMemory.putInt(request + SGE + Sge.LKEY, localKey);
    return ++length;
  }

  /** Posts the chain, which must not be empty, in one call, and starts a new one. */
  public void post() {
    NativeMemory.putLong(chain + (length - 1L) * BYTES + RecvWr.NEXT, 0);
    length = 0;
    int status = Downcall.fast(function, queue, chain, chain + REFUSED, 0);
    if (status != 0) {
      throw new VerbsException("ibv_post_recv", Math.abs(status));
    }
  }

  /** Posts one buffer. */
  public void post(long id, long address, int bytes, int localKey) {
    add(id, address, bytes, localKey);
    post();
  }
}

package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.RecvWr;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Sge;
import java.lang.foreign.MemorySegment;

/** A reusable work request that gives one buffer to one receive queue. */
public final class ReceiveRequest {
  private static final int SGE = RecvWr.BYTES;
  private static final int REFUSED = SGE + Sge.BYTES;

  private final long request;
  private final MemorySegment function;
  private final long queue;

  ReceiveRequest(Device device, int operation, long queue) {
    this.request = device.allocate(REFUSED + Long.BYTES).address();
    this.function = device.operation(operation);
    this.queue = queue;
    NativeMemory.putLong(request + RecvWr.SG_LIST, request + SGE);
    NativeMemory.putInt(request + RecvWr.NUM_SGE, 1);
  }

  public void post(long id, long address, int bytes, int localKey) {
    NativeMemory.putLong(request + RecvWr.WR_ID, id);
    NativeMemory.putLong(request + SGE + Sge.ADDR, address);
    NativeMemory.putInt(request + SGE + Sge.LENGTH, bytes);
    NativeMemory.putInt(request + SGE + Sge.LKEY, localKey);
    int status = Downcall.fast(function, queue, request, request + REFUSED, 0);
    if (status != 0) {
      throw new VerbsException("ibv_post_recv", Math.abs(status));
    }
  }
}

package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.RecvWr;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Sge;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A reusable work request that gives one buffer to one receive queue. */
public final class ReceiveRequest {
  private static final int SGE = RecvWr.BYTES;
  private static final int REFUSED = SGE + Sge.BYTES;

  private final MemorySegment memory = Arena.ofAuto().allocate(REFUSED + Long.BYTES, Long.BYTES);
  private final MemorySegment function;
  private final long queue;

  ReceiveRequest(MemorySegment function, long queue) {
    this.function = function;
    this.queue = queue;
    NativeMemory.putLong(memory.address() + RecvWr.SG_LIST, memory.address() + SGE);
    NativeMemory.putInt(memory.address() + RecvWr.NUM_SGE, 1);
  }

  public void post(long id, long address, int bytes, int localKey) {
    long request = memory.address();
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

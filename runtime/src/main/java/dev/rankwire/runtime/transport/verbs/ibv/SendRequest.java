package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.SendWr;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Sge;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A reusable work request: choose the operation, name the local bytes, then post it. */
public final class SendRequest {
  private static final int SGE = SendWr.BYTES;
  private static final int REFUSED = SGE + Sge.BYTES;
  private static final int BYTES = REFUSED + Long.BYTES;

  private final long request;
  private final MemorySegment postSend;

  /** Lasts as long as the device is open. */
  public SendRequest(Device device) {
    this(device, device.allocate(BYTES));
  }

  /** Lasts as long as the arena, which may close as soon as the request has been posted. */
  public SendRequest(Device device, Arena arena) {
    this(device, arena.allocate(BYTES, Long.BYTES));
  }

  private SendRequest(Device device, MemorySegment zeroed) {
    request = zeroed.address();
    postSend = device.operation(Structs.Context.POST_SEND);
    NativeMemory.putLong(request + SendWr.SG_LIST, request + SGE);
    NativeMemory.putInt(request + SendWr.NUM_SGE, 1);
  }

  public void send() {
    NativeMemory.putInt(request + SendWr.OPCODE, Constants.IBV_WR_SEND);
  }

  public void sendTo(DatagramAddress destination) {
    send();
    NativeMemory.putLong(request + SendWr.AH, destination.handle);
    NativeMemory.putInt(request + SendWr.REMOTE_QPN, destination.queuePair);
    NativeMemory.putInt(request + SendWr.REMOTE_QKEY, destination.queueKey);
  }

  public void write(long remoteAddress, int remoteKey) {
    remote(Constants.IBV_WR_RDMA_WRITE, remoteAddress, remoteKey);
  }

  public void read(long remoteAddress, int remoteKey) {
    remote(Constants.IBV_WR_RDMA_READ, remoteAddress, remoteKey);
  }

  /** Never zero bytes, which some devices read as 2 GiB. Inline data needs no key. */
  public void local(long address, int bytes, int localKey) {
    NativeMemory.putLong(request + SGE + Sge.ADDR, address);
    NativeMemory.putInt(request + SGE + Sge.LENGTH, bytes);
    NativeMemory.putInt(request + SGE + Sge.LKEY, localKey);
  }

  public void post(QueuePair queuePair, long id, boolean signalled, boolean inline) {
    int flags =
        (signalled ? Constants.IBV_SEND_SIGNALED : 0) | (inline ? Constants.IBV_SEND_INLINE : 0);
    NativeMemory.putLong(request + SendWr.WR_ID, id);
    NativeMemory.putInt(request + SendWr.SEND_FLAGS, flags);
    int status = Downcall.fast(postSend, queuePair.handle, request, request + REFUSED, 0);
    if (status != 0) {
      throw new VerbsException("ibv_post_send", Math.abs(status));
    }
  }

  private void remote(int opcode, long remoteAddress, int remoteKey) {
    NativeMemory.putInt(request + SendWr.OPCODE, opcode);
    NativeMemory.putLong(request + SendWr.REMOTE_ADDR, remoteAddress);
    NativeMemory.putInt(request + SendWr.RKEY, remoteKey);
  }
}

package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.SendWr;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Sge;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A reusable work request: choose the operation, name the local bytes, then post it, alone or as
 * the head of a chain.
 */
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

  /** The local bytes must be eight, and get the former value. */
  public void fetchAndAdd(long remoteAddress, int remoteKey, long addend) {
    atomic(Constants.IBV_WR_ATOMIC_FETCH_AND_ADD, remoteAddress, remoteKey, addend);
  }

  /** The local bytes must be eight, and get the former value. */
  public void compareAndSwap(long remoteAddress, int remoteKey, long expected, long value) {
    atomic(Constants.IBV_WR_ATOMIC_CMP_AND_SWP, remoteAddress, remoteKey, expected);
    NativeMemory.putLong(request + SendWr.SWAP, value);
  }

  /** Never zero bytes, which some devices read as 2 GiB. */
  public void local(long address, int bytes, int localKey) {
    NativeMemory.putLong(request + SGE + Sge.ADDR, address);
    NativeMemory.putInt(request + SGE + Sge.LENGTH, bytes);
    NativeMemory.putInt(request + SGE + Sge.LKEY, localKey);
  }

  public void post(QueuePair queuePair, long id, boolean signalled, boolean inline) {
    identify(id, signalled, inline);
    postChain(queuePair);
  }

  /** Some devices ignore {@code inline}, so the bytes must be registered and kept all the same. */
  public void identify(long id, boolean signalled, boolean inline) {
    int flags =
        (signalled ? Constants.IBV_SEND_SIGNALED : 0) | (inline ? Constants.IBV_SEND_INLINE : 0);
    NativeMemory.putLong(request + SendWr.WR_ID, id);
    NativeMemory.putInt(request + SendWr.SEND_FLAGS, flags);
  }

  /** Sets what is posted after this request, in the same call. */
  public void chainTo(@Nullable SendRequest next) {
    NativeMemory.putLong(request + SendWr.NEXT, next == null ? 0 : next.request);
  }

  /** Posts this request and those chained to it, with one ring of the device's doorbell. */
  public void postChain(QueuePair queuePair) {
    int status = Downcall.fast(postSend, queuePair.handle, request, request + REFUSED, 0);
    if (status != 0) {
      throw new VerbsException("ibv_post_send", Math.abs(status));
    }
  }

  private void atomic(int opcode, long remoteAddress, int remoteKey, long operand) {
    NativeMemory.putInt(request + SendWr.OPCODE, opcode);
    NativeMemory.putLong(request + SendWr.ATOMIC_REMOTE_ADDR, remoteAddress);
    NativeMemory.putLong(request + SendWr.COMPARE_ADD, operand);
    NativeMemory.putInt(request + SendWr.ATOMIC_RKEY, remoteKey);
  }

  private void remote(int opcode, long remoteAddress, int remoteKey) {
    NativeMemory.putInt(request + SendWr.OPCODE, opcode);
    NativeMemory.putLong(request + SendWr.REMOTE_ADDR, remoteAddress);
    NativeMemory.putInt(request + SendWr.RKEY, remoteKey);
  }
}

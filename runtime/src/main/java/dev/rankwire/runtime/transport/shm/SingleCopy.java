package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import java.nio.ByteBuffer;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Long messages in a native buffer, which the receiver reads straight from the sender. An offer is
 * the buffer's address. Arrays can move, so a sender's go through the inbox, as does everything
 * once the kernel has refused a read.
 */
final class SingleCopy implements BulkTransfer {
  private record Offer(long address) implements Exposure {
    @Override
    public byte[] descriptor() {
      return ByteBuffer.allocate(Long.BYTES).putLong(address).array();
    }

    @Override
    public void close() {}
  }

  private final long pid;
  private final CrossMemory memory;
  private final long minBytes;
  private final Queue<Completion> finished;
  private boolean refused;

  /**
   * @param finished takes the completions that the next poll must call
   */
  SingleCopy(long pid, CrossMemory memory, long minBytes, Queue<Completion> finished) {
    this.pid = pid;
    this.memory = memory;
    this.minBytes = minBytes;
    this.finished = finished;
  }

  @Override
  public @Nullable Exposure offer(Region source) {
    return source.size() >= minBytes && source.address() != 0 ? new Offer(source.address()) : null;
  }

  @Override
  public boolean pull(byte[] offer, Region target, Completion completion) {
    if (refused || offer.length != Long.BYTES) {
      return false;
    }
    refused = !memory.read(pid, ByteBuffer.wrap(offer).getLong(), target);
    if (!refused) {
      finished.add(completion);
    }
    return !refused;
  }

  @Override
  public @Nullable Exposure invite(Region target) {
    return null;
  }

  @Override
  public boolean push(byte[] invitation, Region source, Completion completion) {
    return false;
  }
}

package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import org.jspecify.annotations.Nullable;

/**
 * Where short messages are composed for one queue pair: {@link #begin}, write the bytes, then one
 * of the ways to post them. A message that can be sent inline takes no registered buffer.
 */
public final class SendComposer {
  private final SendQueue queue;
  private final Rail rail;
  private final BufferPool buffers;
  private final int inlineBytes;
  private BufferPool.@Nullable Buffer buffer;
  private boolean signalAll;

  public SendComposer(SendQueue queue) {
    this.queue = queue;
    this.rail = queue.rail;
    this.buffers = rail.sendBuffers();
    this.inlineBytes = queue.queuePair.inlineBytes();
  }

  /** The address to write the message at, or 0 if there is no room for it now. */
  public long begin(int bytes) {
    if (!queue.hasRoom(1)) {
      return 0;
    }
    long address = rail.inlineScratch();
    buffer = null;
    if (bytes > inlineBytes) {
      buffer = buffers.take();
      if (buffer == null) {
        return 0;
      }
      address = buffer.address;
    }
    rail.request.local(address, bytes, buffers.memory.localKey());
    return address;
  }

  public void send() {
    rail.request.send();
    post();
  }

  public void sendTo(DatagramAddress destination) {
    rail.request.sendTo(destination);
    post();
  }

  public void write(long remoteAddress, int remoteKey) {
    rail.request.write(remoteAddress, remoteKey);
    post();
  }

  /** From now on each message gets a completion, so that the queue can be seen to empty. */
  public void signalAll() {
    signalAll = true;
  }

  /** Unsignalled requests on idle queues may hold at most half of the rail's send buffers. */
  private void post() {
    boolean inline = buffer == null;
    rail.registry.add(Counter.VERBS_INLINE_REQUESTS, inline ? 1 : 0);
    queue.post(buffer, signalAll || (!inline && buffers.isScarce()), inline);
  }
}

package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import org.jspecify.annotations.Nullable;

/**
 * Where short messages are composed for one queue pair: {@link #begin}, write the bytes, then one
 * of the ways to post them.
 */
public final class SendComposer {
  private final SendQueue queue;
  private final SendBuffers buffers;
  private final int inlineBytes;
  private BufferPool.@Nullable Buffer buffer;
  private boolean inline;
  private boolean signalAll;

  public SendComposer(SendQueue queue) {
    this.queue = queue;
    this.buffers = queue.rail.sendBuffers();
    this.inlineBytes = queue.queuePair.inlineBytes();
  }

  /** The address to write the message at, or 0 if there is no room for it now. */
  public long begin(int bytes) {
    buffer = queue.hasRoom(1) ? buffers.take(queue, bytes) : null;
    if (buffer == null) {
      return 0;
    }
    inline = bytes <= inlineBytes;
    queue.request().local(buffer.address, bytes, buffer.localKey());
    return buffer.address;
  }

  public void send() {
    queue.request().send();
    queue.post(buffer, signalAll, inline);
  }

  public void sendTo(DatagramAddress destination) {
    queue.request().sendTo(destination);
    queue.post(buffer, signalAll, inline);
  }

  public void write(long remoteAddress, int remoteKey) {
    queue.request().write(remoteAddress, remoteKey);
    queue.post(buffer, signalAll, inline);
  }

  /** From now on each message gets a completion, so that the queue can be seen to empty. */
  public void signalAll() {
    signalAll = true;
  }
}

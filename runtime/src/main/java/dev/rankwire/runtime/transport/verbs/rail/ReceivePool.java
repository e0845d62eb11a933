package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.ReceiveRequest;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;

/** Keeps a receive queue full: each buffer goes back as soon as its content has been handled. */
public final class ReceivePool implements CompletionDispatcher.Handler, AutoCloseable {
  /** Takes bytes that stay at {@code address} until it returns. */
  public interface Reader {
    void onReceived(long address, int bytes);
  }

  /** {@code shared} says that the queue outlives the failure of a queue pair. */
  public record Layout(int buffers, int bufferBytes, boolean shared) {}

  private final Rail rail;
  private final ReceiveRequest request;
  private final Layout layout;
  private final Reader reader;
  private final MemoryRegion memory;
  private final int number;

  public ReceivePool(Rail rail, ReceiveRequest request, Layout layout, Reader reader) {
    this.rail = rail;
    this.request = request;
    this.layout = layout;
    this.reader = reader;
    long bytes = (long) layout.buffers() * layout.bufferBytes();
    this.memory = MemoryRegion.allocate(rail.device, bytes, MemoryRegion.Access.LOCAL);
    if (!rail.completions.tryReserveReceives(layout.buffers())) {
      memory.close();
      throw new TransportException(
          rail.port.name()
              + " has no room for more receive queues. Set RANKWIRE_VERBS_CONNECTED_PEERS to reach"
              + " further peers by datagram.");
    }
    this.number = rail.completions.register(this);
    for (int index = 0; index < layout.buffers(); index++) {
      post(index);
    }
  }

  @Override
  public void onCompletion(int index, CompletionQueue completion) {
    if (completion.status() == CompletionQueue.SUCCESS) {
      try {
        reader.onReceived(address(index), completion.receivedBytes());
      } finally {
        rail.registry.add(Counter.VERBS_RECEIVE_POSTS, 1);
        post(index);
      }
    } else if (layout.shared()) {
      post(index);
    }
  }

  private void post(int index) {
    long id = CompletionDispatcher.requestId(number, index);
    try {
      request.post(id, address(index), layout.bufferBytes(), memory.localKey());
    } catch (VerbsException e) {
      // A queue pair's own queue may refuse once it has failed, which its link reports.
      if (layout.shared()) {
        rail.fail(e.toString());
      }
    }
  }

  private long address(int index) {
    return memory.address() + (long) index * layout.bufferBytes();
  }

  /** After the queue has been destroyed. */
  @Override
  public void close() {
    rail.completions.unregister(number);
    rail.completions.releaseReceives(layout.buffers());
    memory.close();
  }
}

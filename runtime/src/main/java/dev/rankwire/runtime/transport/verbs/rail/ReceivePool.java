package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.ReceiveRequest;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import java.util.function.Supplier;

/** Keeps a receive queue full: buffers go back in batches, once their content has been handled. */
public final class ReceivePool implements CompletionDispatcher.Handler, AutoCloseable {
  /** Takes bytes that stay at {@code address} until it returns. */
  public interface Reader {
    void onReceived(long address, int bytes);
  }

  /**
   * The buffers of a pool.
   *
   * @param batch how many buffers go back together, so that one fewer may be out of the queue
   * @param shared whether the queue outlives the failure of a queue pair
   */
  public record Layout(int buffers, int bufferBytes, int batch, boolean shared) {
    /** Keeps at least three quarters of the buffers in the queue. */
    static Layout batched(int buffers, int bufferBytes, boolean shared) {
      return new Layout(
          buffers, bufferBytes, Math.clamp(buffers / 4, 1, ReceiveRequest.MAX_CHAIN), shared);
    }
  }

  private final Rail rail;
  private final ReceiveRequest request;
  private final Layout layout;
  private final Reader reader;
  private final MemoryRegion memory;
  private final int number;

  /** Any thread may make one, also for a shared queue that is in use. */
  ReceivePool(Rail rail, Supplier<ReceiveRequest> queue, Layout layout, Reader reader) {
    this.rail = rail;
    this.request = queue.get();
    this.layout = layout;
    this.reader = reader;
    long bytes = (long) layout.buffers() * layout.bufferBytes();
    this.memory = MemoryRegion.allocate(rail.device, bytes, MemoryRegion.Access.LOCAL);
    if (!rail.completions.tryReserveReceives(layout.buffers())) {
      memory.close();
      throw new TransportException(
          "the completion queue of "
              + rail.port.name()
              + " has no room for more receive buffers. Run fewer ranks, or set spec.rdma.mode to Disabled.");
    }
    this.number = rail.completions.register(this);
    // The thread that polls may already be giving the first buffers back.
    ReceiveRequest first = layout.shared() ? queue.get() : request;
    for (int index = 0; index < layout.buffers(); index++) {
      if (add(first, index) == ReceiveRequest.MAX_CHAIN || index == layout.buffers() - 1) {
        post(first);
      }
    }
  }

  @Override
  public void onCompletion(int index, CompletionQueue completion) {
    if (completion.status() == CompletionQueue.SUCCESS) {
      try {
        reader.onReceived(address(index), completion.receivedBytes());
      } finally {
        giveBack(index);
      }
    } else if (layout.shared()) {
      giveBack(index);
    }
  }

  private void giveBack(int index) {
    if (add(request, index) == layout.batch()) {
      rail.registry.add(Counter.VERBS_RECEIVE_POSTS, 1);
      post(request);
    }
  }

  private int add(ReceiveRequest chain, int index) {
    long id = CompletionDispatcher.requestId(number, index);
    return chain.add(id, address(index), layout.bufferBytes(), memory.localKey());
  }

  private void post(ReceiveRequest chain) {
    try {
      chain.post();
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

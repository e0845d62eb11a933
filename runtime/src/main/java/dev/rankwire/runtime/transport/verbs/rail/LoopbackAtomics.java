package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A device's atomics on this process's own memory, through a queue pair that is connected to
 * itself. They are atomic with those that peers send through that device, as a processor's are not.
 */
public final class LoopbackAtomics implements AutoCloseable {
  /** For a device that has stopped without a completion. */
  private static final long PATIENCE_NANOS = Duration.ofSeconds(30).toNanos();

  private static final int POLLS_PER_PAUSE = 1024;

  private final CloseStack resources = new CloseStack();
  private final Rail rail;
  private final MemoryRegion result;
  private final CompletionQueue completions;
  private final QueuePair queuePair;
  private final SendRequest request;
  private @Nullable String failure;

  /** Throws {@link VerbsException} or {@link TransportException} unless they work. */
  LoopbackAtomics(Rail rail) {
    this.rail = rail;
    try {
      result =
          resources.add(
              MemoryRegion.allocate(
                  rail.device, 2 * Long.BYTES, MemoryRegion.Access.PEERS_WRITE_AND_ATOMICS));
      completions = resources.add(new CompletionQueue(rail.device, 2));
      queuePair =
          resources.add(
              QueuePair.reliable(rail.device, completions, null, rail.initAttributes(1, 1, false)));
      queuePair.connect(queuePair.address(), RailPath.loopback(rail).connectionAttributes());
      request = new SendRequest(rail.device);
      request.local(result.address(), Long.BYTES, result.localKey());
      checkByteOrder();
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  /** Waits for the former value, or throws {@link TransportException}. */
  public long fetchAndAdd(long address, int remoteKey, long addend) {
    request.fetchAndAdd(address, remoteKey, addend);
    return execute();
  }

  /** Waits for the former value, or throws {@link TransportException}. */
  public long compareAndSwap(long address, int remoteKey, long expected, long value) {
    request.compareAndSwap(address, remoteKey, expected, value);
    return execute();
  }

  @Override
  public void close() {
    resources.close();
  }

  /** The verbs do not say in which byte order a device adds, or gives the former value. */
  private void checkByteOrder() {
    long word = result.address() + Long.BYTES;
    NativeMemory.putLong(word, 0xff);
    if (fetchAndAdd(word, result.remoteKey(), 1) != 0xff
        || compareAndSwap(word, result.remoteKey(), 0x100, 2) != 0x100
        || NativeMemory.getLongAcquire(word) != 2) {
      throw new TransportException("the atomics of " + rail.port.name() + " give wrong values");
    }
  }

  private long execute() {
    if (failure == null) {
      failure = postAndWait();
    }
    if (failure != null) {
      throw new TransportException(
          "an atomic operation failed on " + rail.port.name() + ": " + failure);
    }
    return NativeMemory.getLongAcquire(result.address());
  }

  private @Nullable String postAndWait() {
    try {
      request.post(queuePair, 0, true, false);
    } catch (VerbsException e) {
      return e.toString();
    }
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    for (int polls = 1; ; polls++) {
      // The clock is read first, so that a pause of this JVM cannot pass for the device's silence.
      boolean late = polls % POLLS_PER_PAUSE == 0 && System.nanoTime() - deadline > 0;
      if (completions.fetch() && completions.next()) {
        return completions.status() == CompletionQueue.SUCCESS
            ? null
            : completions.describeStatus();
      } else if (late) {
        queuePair.enterErrorState();
        return "no answer";
      } else if (polls % POLLS_PER_PAUSE == 0) {
        LockSupport.parkNanos(1);
      }
    }
  }
}

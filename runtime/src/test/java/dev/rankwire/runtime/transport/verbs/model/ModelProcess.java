package dev.rankwire.runtime.transport.verbs.model;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.transport.verbs.fabric.Host;
import dev.rankwire.runtime.transport.verbs.ibv.Library;
import dev.rankwire.runtime.transport.verbs.rail.Platform;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLongArray;

/** One rank's view of the model: its node, its libibverbs, and what it has asked of the cards. */
public final class ModelProcess implements Platform {
  final ModelFabric fabric;

  private final ModelNode node;
  private final AtomicLongArray counts = new AtomicLongArray(ModelCounter.values().length);

  ModelProcess(ModelNode node) {
    this.fabric = node.fabric;
    this.node = node;
  }

  /** Runs the body as this process, so that rails which it opens are the model's. */
  public void run(Runnable body) {
    ScopedValue.where(Platform.CURRENT, this).run(body);
  }

  @SuppressWarnings("EnumOrdinal")
  public long count(ModelCounter count) {
    return counts.get(count.ordinal());
  }

  @Override
  public Host host() {
    return node.host();
  }

  @Override
  public Library loadLibrary() {
    return new Library(Upcalls.symbolsFor(this), "the model");
  }

  @Override
  public long raiseLockLimit() {
    return fabric.lockLimit;
  }

  /** The result of {@code ibv_get_device_list}. */
  long listDevices() {
    MemorySegment list = fabric.arena.allocate(JAVA_LONG, node.cards.size() + 1L);
    for (int i = 0; i < node.cards.size(); i++) {
      list.setAtIndex(JAVA_LONG, i, new OpenDevice.Listed(this, node.card(i)).handle);
    }
    return list.address();
  }

  @SuppressWarnings("EnumOrdinal")
  void add(ModelCounter count, long amount) {
    counts.addAndGet(count.ordinal(), amount);
  }

  void raise(ModelCounter peak, long value) {
    add(peak, Math.max(0, value - count(peak)));
  }

  void pin(long bytes) {
    Refusal.unless(count(ModelCounter.PINNED_BYTES) + bytes <= fabric.lockLimit, Errno.ENOMEM);
    add(ModelCounter.PINNED_BYTES, bytes);
    raise(ModelCounter.PEAK_PINNED_BYTES, count(ModelCounter.PINNED_BYTES));
  }
}

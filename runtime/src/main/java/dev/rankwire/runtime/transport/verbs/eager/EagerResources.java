package dev.rankwire.runtime.transport.verbs.eager;

import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.LockedMemoryBudget;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import org.jspecify.annotations.Nullable;

/**
 * What all of a rank's channels share: the sink, packet memory and the quota of fast-path rings.
 */
public final class EagerResources implements AutoCloseable {
  private static final int MAX_PACKETS = 2048;

  final Registry registry;
  final PacketStore packets = new PacketStore(MAX_PACKETS, Rail.MAX_MTU);

  /** One block for each peer whose frame has partly arrived. */
  final PacketStore partialFrames =
      new PacketStore(Integer.MAX_VALUE, FrameLayout.WORDS_BYTES + FrameLayout.MAX_PAYLOAD);

  private final FrameSink sink;
  private long ringsLeft;
  private boolean dropping;

  public EagerResources(TransportContext context, LockedMemoryBudget budget) {
    registry = context.registry();
    sink = context.sink();
    ringsLeft =
        Math.min(
            registry.number(Setting.VERBS_FAST_PATH_PEERS),
            budget.lockLimit() / 16 / FastPathRing.BYTES);
  }

  /** From now on, frames that arrive are dropped. */
  public void stopDelivering() {
    dropping = true;
  }

  /** Gives the sink three words and the payload that follows them. */
  void deliver(int peer, long words, int length) {
    if (!dropping) {
      sink.onFrame(
          peer,
          FrameLayout.word(words, 0),
          FrameLayout.word(words, 1),
          FrameLayout.word(words, 2),
          words + FrameLayout.WORDS_BYTES,
          length);
    }
  }

  /** Null once the rank polls as many rings as it may, or if no memory can be locked. */
  @Nullable MemoryRegion tryAllocateRing(Rail rail) {
    if (ringsLeft == 0 || dropping) {
      return null;
    }
    try {
      ringsLeft--;
      return MemoryRegion.allocate(
          rail.device, FastPathRing.BYTES, MemoryRegion.Access.PEERS_WRITE);
    } catch (VerbsException cannotPin) {
      return null;
    }
  }

  @Override
  public void close() {
    partialFrames.close();
    packets.close();
  }
}

package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.verbs.eager.FastPathRing;
import dev.rankwire.runtime.transport.verbs.eager.PacketStore;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rank's links share: the way to the sink, common memory, and their lists of work. */
public final class SharedLinkState {
  private static final int MAX_PACKETS = 2048;

  public final Registry registry;
  final RegistrationCache cache;
  public final PacketStore packets = new PacketStore(MAX_PACKETS, Rail.MAX_MTU);

  /** One block for each peer whose frame has partly arrived. */
  public final PacketStore partialFrames;

  /** Links that need a look at every poll. Idle ones cost nothing, however many there are. */
  final List<VerbsLink> active = new ArrayList<>();

  /** Links whose failure the sink has yet to hear of. */
  final ArrayDeque<VerbsLink> failing = new ArrayDeque<>();

  private final Bootstrap bootstrap;
  private final FrameSink sink;
  private long ringsLeft;
  private boolean warned;
  private boolean closing;

  SharedLinkState(TransportContext context, Rails rails) {
    this.bootstrap = context.bootstrap();
    this.registry = context.registry();
    this.sink = context.sink();
    this.cache = new RegistrationCache(rails, registry);
    this.partialFrames =
        new PacketStore(Integer.MAX_VALUE, FrameLayout.WORDS_BYTES + FrameLayout.MAX_PAYLOAD);
    this.ringsLeft =
        Math.min(
            registry.number(Setting.VERBS_FAST_PATH_PEERS),
            rails.plan().lockLimit() / 16 / FastPathRing.BYTES);
  }

  /** Gives the sink three words and the payload that follows them. */
  public void deliver(int peer, long words, int length) {
    if (!closing) {
      sink.onFrame(
          peer,
          FrameLayout.word(words, 0),
          FrameLayout.word(words, 1),
          FrameLayout.word(words, 2),
          words + FrameLayout.WORDS_BYTES,
          length);
    }
  }

  void reportFailure(int peer, String cause) {
    sink.onPeerFailed(peer, cause);
  }

  /** One dead rail would otherwise be reported for every peer. */
  void warnOnce(String message) {
    if (!warned && !closing) {
      warned = true;
      bootstrap.reportWarning(message);
    }
  }

  /** Null once the rank polls as many rings as it may, or if no memory can be locked. */
  public @Nullable MemoryRegion tryAllocateRing(Rail rail) {
    if (ringsLeft == 0 || closing) {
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

  /** From now on, what arrives is dropped. */
  void beginClosing() {
    closing = true;
  }

  boolean isClosing() {
    return closing;
  }
}

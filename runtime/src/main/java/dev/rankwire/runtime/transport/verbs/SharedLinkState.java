package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.verbs.eager.EagerResources;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** What all of a rank's links share, and the lists of those that a poll must look at. */
final class SharedLinkState {
  final Registry registry;
  final Rails rails;
  final RegistrationCache cache;
  final EagerResources eager;

  /** Links that need a look at every poll. Idle ones cost nothing, however many there are. */
  final List<VerbsLink> active = new ArrayList<>();

  /** Links whose failure has not yet been reported to the sink. */
  final ArrayDeque<VerbsLink> failing = new ArrayDeque<>();

  private final Bootstrap bootstrap;
  private final FrameSink sink;

  private boolean warned;
  private boolean closing;

  SharedLinkState(TransportContext context, Rails rails) {
    this.bootstrap = context.bootstrap();
    this.registry = context.registry();
    this.sink = context.sink();
    this.rails = rails;
    this.cache = new RegistrationCache(rails, registry);
    this.eager = new EagerResources(context, rails.budget());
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

  /** From now on, what arrives is dropped. */
  void beginClosing() {
    closing = true;
    eager.stopDelivering();
  }

  boolean isClosing() {
    return closing;
  }
}

package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.Link;

/** A link whose frames go into a peer's inbox. */
interface InboxLink extends Link {
  @Override
  default TransportCounters traffic() {
    return TransportCounters.SHM;
  }

  @Override
  default int maxPayload() {
    return InboxLayout.MAX_PAYLOAD;
  }
}

package dev.rankwire.deviceplugin;

/** What libibverbs says of a device. */
sealed interface Capabilities {
  /** For the log. */
  String summary();

  /** Ranks can use it. {@code queuePairs} is for all processes together. */
  record Known(int queuePairs, boolean sharedReceiveQueue, boolean atomics)
      implements Capabilities {
    @Override
    public String summary() {
      return "%d queue pairs, %s shared receive queue, %s"
          .formatted(
              queuePairs, sharedReceiveQueue ? "a" : "no", atomics ? "atomics" : "no atomics");
    }
  }

  /** It lacks something that every rank needs. */
  record Unusable(String reason) implements Capabilities {
    @Override
    public String summary() {
      return "left out, since ranks could not use it: " + reason;
    }
  }

  /** It could not be asked, which says nothing about ranks: their image may have a provider. */
  record Unknown(String reason) implements Capabilities {
    @Override
    public String summary() {
      return "known from sysfs alone: " + reason;
    }
  }
}

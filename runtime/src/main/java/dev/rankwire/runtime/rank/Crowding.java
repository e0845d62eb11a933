package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.messaging.Patience;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;

/** Decides how a rank waits, from whether its pod has a core for every rank. */
final class Crowding {
  private Crowding() {}

  static Patience patienceFor(Bootstrap bootstrap, Registry registry) {
    return switch (registry.text(Setting.WAIT)) {
      case "spin" -> Patience.SPIN;
      case "yield" -> Patience.YIELD;
      case "sleep" -> Patience.THRIFTY;
      default -> forCores(bootstrap.ranksInPod().length, podCores(registry));
    };
  }

  /** No whole core at all can only be a CPU quota. */
  static Patience forCores(int ranks, int cores) {
    if (cores == 0) {
      return Patience.THRIFTY;
    }
    return ranks > cores ? Patience.YIELD : Patience.SPIN;
  }

  /** The agent tells each JVM of only its share of the cores, and gives the pod's separately. */
  private static int podCores(Registry registry) {
    try {
      return Integer.parseInt(registry.variable("RANKWIRE_LOCAL_CORES"));
    } catch (NumberFormatException noAgent) {
      return Runtime.getRuntime().availableProcessors();
    }
  }
}

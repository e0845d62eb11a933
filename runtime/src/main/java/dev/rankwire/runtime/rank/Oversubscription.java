package dev.rankwire.runtime.rank;

import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.messaging.progress.IdleStrategy;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;

/** Decides how a rank waits, from whether its pod has a core for every rank. */
final class Oversubscription {
  private static final int MILLICORES_PER_CPU = 1000;

  private Oversubscription() {}

  static IdleStrategy idleStrategyFor(Bootstrap bootstrap, Registry registry) {
    return switch (registry.text(Setting.WAIT)) {
      case "spin" -> IdleStrategy.SPIN;
      case "yield" -> IdleStrategy.YIELD;
      case "sleep" -> IdleStrategy.SLEEP;
      default ->
          isThrottled(registry)
              ? IdleStrategy.SLEEP
              : forCores(bootstrap.ranksInPod().length, podCores(registry));
    };
  }

  /** Whether a rank that never slept would use up its share of a quota, and stall its whole pod. */
  static boolean isThrottled(Registry registry) {
    String share = registry.variable(RankEnvironment.MILLICORES);
    try {
      return !share.isEmpty() && Long.parseLong(share) < MILLICORES_PER_CPU;
    } catch (NumberFormatException notFromAnAgent) {
      return false;
    }
  }

  /** A pod has no core at all if others on its machine, or its other groups, have taken them. */
  static IdleStrategy forCores(int ranks, int cores) {
    if (cores == 0) {
      return IdleStrategy.SLEEP;
    }
    return ranks > cores ? IdleStrategy.YIELD : IdleStrategy.ADAPTIVE;
  }

  /** The agent tells each JVM of only its share of the cores, and gives the pod's separately. */
  private static int podCores(Registry registry) {
    try {
      return Integer.parseInt(registry.variable(RankEnvironment.LOCAL_CORES));
    } catch (NumberFormatException noAgent) {
      return Runtime.getRuntime().availableProcessors();
    }
  }
}

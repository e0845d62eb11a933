package dev.rankwire.crds.kubeflow;

import dev.rankwire.crds.SchedulingSpec.Gang;
import org.jspecify.annotations.Nullable;

/**
 * The gang scheduler of all Kubeflow jobs.
 *
 * @param name the pods' {@code schedulerName}, whatever their templates say
 */
public record GangScheduler(Gang gang, String name) {

  /**
   * Reads the chart's {@code kubeflow.gangScheduler}, which is null if empty. As with Kubeflow's
   * flag {@code --gang-scheduling}, any name but Volcano's is that of a scheduler with the
   * coscheduling plugin.
   */
  public static @Nullable GangScheduler named(String setting) {
    return switch (setting) {
      case "" -> null;
      case "Volcano", "volcano" -> usual(Gang.Volcano);
      case "SchedulerPlugins" -> usual(Gang.SchedulerPlugins);
      default -> new GangScheduler(Gang.SchedulerPlugins, setting);
    };
  }

  private static GangScheduler usual(Gang gang) {
    return new GangScheduler(gang, gang.schedulerName());
  }
}

package dev.rankwire.agent.pmi;

import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.ProcessGroup;
import dev.rankwire.pmi.protocol.ProcessMapping;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What PMI tells one pod's ranks about their process group.
 *
 * @param number 0 for the ranks that the job starts with, and else a {@link ProcessGroup}'s
 * @param name the key space's name, which MPICH also uses to tell groups apart on one machine
 * @param podOf gives each rank's pod
 * @param universe how many processes the job expects to have in all
 * @param presets the keys that need no put
 * @param spawner the name of the job, if it spawned this group
 */
public record GroupFacts(
    int number,
    String name,
    int size,
    IntUnaryOperator podOf,
    int ranksHere,
    int universe,
    Map<String, String> presets,
    @Nullable String spawner) {
  /** MPICH's launcher reads the same. */
  private static final String UNIVERSE_VARIABLE = "MPIEXEC_UNIVERSE_SIZE";

  /** The ranks that the job starts with. */
  public static GroupFacts of(PodPlan plan) {
    return new GroupFacts(
        0,
        nameOf(plan),
        plan.shape().size(),
        plan.shape()::podOf,
        plan.shape().ranksIn(plan.pod()),
        universeOf(plan),
        presets(plan, ProcessMapping.of(plan.shape()), Map.of()),
        null);
  }

  public static GroupFacts of(PodPlan plan, ProcessGroup group) {
    Map<String, String> given = new HashMap<>(group.request().presets());
    given.put(PmiMessage.FIRST_RANK_KEY, Integer.toString(group.firstRank()));
    return new GroupFacts(
        group.number(),
        nameOf(plan) + "-" + group.number(),
        group.pods().size(),
        group.pods()::get,
        Collections.frequency(group.pods(), plan.pod()),
        universeOf(plan),
        presets(plan, ProcessMapping.of(group.pods()), given),
        nameOf(plan));
  }

  /** The name of the ranks that the job starts with. */
  public static String nameOf(PodPlan plan) {
    return "rankwire-" + plan.attempt().jobUid() + "-" + plan.attempt().attempt();
  }

  private static int universeOf(PodPlan plan) {
    String given =
        plan.programs().getFirst().command().environment().getOrDefault(UNIVERSE_VARIABLE, "");
    return Math.max(plan.shape().size(), given.matches("[0-9]{1,9}") ? Integer.parseInt(given) : 0);
  }

  private static Map<String, String> presets(
      PodPlan plan, String mapping, Map<String, String> given) {
    Map<String, String> presets = new HashMap<>(given);
    presets.put(ProcessMapping.KEY, mapping);
    presets.put(PmiMessage.POD_KEY, nameOf(plan) + "/" + plan.pod());
    return presets;
  }
}

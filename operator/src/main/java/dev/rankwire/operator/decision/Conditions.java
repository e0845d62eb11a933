package dev.rankwire.operator.decision;

import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Derives the conditions from the phase. */
final class Conditions {
  private Conditions() {}

  static List<Condition> of(
      Phase phase,
      StatusReason statusReason,
      long generation,
      List<Condition> before,
      Instant now) {
    Map<String, Boolean> values = new LinkedHashMap<>();
    values.put("Running", phase == Phase.Running);
    values.put("Suspended", phase == Phase.Suspended);
    values.put("Succeeded", phase == Phase.Succeeded);
    values.put("Failed", phase == Phase.Failed);
    // Flux reads only these two.
    values.put("Reconciling", !phase.isFinal() && phase != Phase.Suspended);
    values.put("Stalled", phase == Phase.Failed);

    List<Condition> conditions = new ArrayList<>();
    values.forEach(
        (type, holds) -> {
          String status = holds ? "True" : "False";
          String since =
              before.stream()
                  .filter(old -> type.equals(old.getType()) && status.equals(old.getStatus()))
                  .findFirst()
                  .map(Condition::getLastTransitionTime)
                  .orElseGet(now::toString);
          conditions.add(
              new Condition(
                  since,
                  holds ? statusReason.message() : "",
                  generation,
                  holds ? statusReason.reason().name() : phase.name(),
                  status,
                  type));
        });
    return conditions;
  }
}

package dev.rankwire.crds.job;

import dev.rankwire.crds.InvalidJobException;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a template's resource amounts, which the schema leaves open so that 0.5 may be one. */
final class Quantities {
  /**
   * Short, with a small exponent: arithmetic on 1e-99999999 would exhaust the operator's memory.
   */
  private static final Pattern QUANTITY =
      Pattern.compile(
          "\\+?(\\d{1,20}(\\.\\d{0,20})?|\\.\\d{1,20})([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d{1,2})?");

  private Quantities() {}

  static void check(String field, PodSpec pod) {
    check(field, pod.getResources());
    check(field + "initContainers", pod.getInitContainers());
    check(field + "containers", pod.getContainers());
  }

  private static void check(String list, List<Container> containers) {
    for (int i = 0; i < containers.size(); i++) {
      check(list + "[" + i + "].", containers.get(i).getResources());
    }
  }

  private static void check(String owner, @Nullable ResourceRequirements resources) {
    if (resources != null) {
      String field = owner + "resources.";
      resources
          .getRequests()
          .forEach((name, amount) -> checkAmount(field + "requests." + name, amount));
      resources
          .getLimits()
          .forEach((name, amount) -> checkAmount(field + "limits." + name, amount));
    }
  }

  private static void checkAmount(String field, @Nullable Quantity amount) {
    if (!QUANTITY.matcher(String.valueOf(amount)).matches()) {
      throw new InvalidJobException(
          field + ": '" + amount + "' is not a quantity such as 2, 500m or 4Gi");
    }
  }
}

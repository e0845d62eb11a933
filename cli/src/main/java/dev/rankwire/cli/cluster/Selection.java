package dev.rankwire.cli.cluster;

import dev.rankwire.cli.CommandException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.List;

/**
 * The jobs that a command is about, as they were when it began.
 *
 * @param selector labels that all of them have, or nothing
 */
public record Selection(List<? extends HasMetadata> jobs, String selector) {
  /** So that {@code heat-2} comes before {@code heat-10}. */
  private static final Comparator<HasMetadata> BY_NAME =
      Comparator.comparing(
          job -> job.getMetadata().getName(),
          Comparator.comparing((String name) -> name.replaceFirst("[0-9]+$", ""))
              .thenComparing(String::length)
              .thenComparing(Comparator.naturalOrder()));

  public static Selection named(Jobs jobs, List<String> names) {
    return new Selection(names.stream().distinct().map(jobs::get).toList(), "");
  }

  /** Throws {@link CommandException} if there are none: a misspelt label is no success. */
  public static Selection labelled(Jobs jobs, String selector) {
    List<HasMetadata> found = jobs.list(false, requireLabels(selector));
    if (found.isEmpty()) {
      throw CommandException.failed(
          "no job in the namespace %s has the labels %s".formatted(jobs.namespace(), selector));
    }
    return new Selection(found.stream().sorted(BY_NAME).toList(), selector);
  }

  /** An unset variable in a script must not choose every job. */
  public static String requireLabels(String selector) {
    if (selector.isBlank()) {
      throw CommandException.refused("-l needs labels, as in team=ocean");
    }
    return selector;
  }
}

package dev.rankwire.runtime.registry;

import java.util.Locale;

/** What settings and counters have in common. */
public interface Variable {
  /** In capitals. */
  String name();

  Category category();

  Verbosity verbosity();

  String description();

  /** The name in the tool interface. */
  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package dev.rankwire.agent.pmix;

import java.util.List;
import java.util.function.Consumer;

/** Collects answers that come in any order, and hands them on in theirs. */
final class Gathering {
  private final String[] parts;
  private final Consumer<List<String>> asker;
  private int missing;

  /** With no parts to wait for, {@code asker} hears at once. */
  Gathering(int size, Consumer<List<String>> asker) {
    parts = new String[size];
    missing = size;
    this.asker = asker;
    if (size == 0) {
      asker.accept(List.of());
    }
  }

  int size() {
    return parts.length;
  }

  Consumer<String> part(int index) {
    return value -> {
      parts[index] = value;
      if (--missing == 0) {
        asker.accept(List.of(parts));
      }
    };
  }
}

package dev.rankwire.runtime.collective;

import dev.rankwire.compatibility.Item;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;

/** Describes the algorithms that a user may force, as the setting spells them. */
public final class ForcedAlgorithms {
  private ForcedAlgorithms() {}

  public static Item describe() {
    Item names = new Item();
    for (CollectiveKind kind : CollectiveKind.values()) {
      for (AlgorithmSelection.Rule rule : AlgorithmSelection.rules(kind)) {
        names.part(kind.label() + ":" + rule.algorithm().label());
      }
    }
    return names;
  }
}

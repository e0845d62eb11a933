package dev.rankwire.compatibility;

import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.pmi.protocol.Survival;
import dev.rankwire.runtime.collective.ForcedAlgorithms;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Syntax;
import dev.rankwire.runtime.registry.ToolSetting;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Describes the runtime's settings and counters, and the variables that a rank is given. */
final class Settings {
  private Settings() {}

  static Item describe() {
    Item all = new Item();
    for (ToolSetting control : ToolSetting.all()) {
      String name = control.isBound() ? control.label() : control.setting().variable();
      Item setting =
          describe(control.setting().syntax())
              .fact("default", control.setting().defaultValue())
              .fact("writable", control.change());
      all.part("settings").with(name, setting);
    }
    for (Counter counter : Counter.values()) {
      all.part("counters")
          .part(counter.label())
          .fact("class", counter.kind())
          .fact("category", counter.category());
    }
    for (Class<?> owner : List.of(RankEnvironment.class, RankProfile.class, Survival.class)) {
      variablesOf(owner).forEach(all.part("variables")::part);
    }
    return all.with("algorithms", ForcedAlgorithms.describe());
  }

  private static List<String> variablesOf(Class<?> owner) {
    List<String> names = new ArrayList<>();
    for (Field field : owner.getFields()) {
      try {
        if (field.get(null) instanceof String name && name.matches("(RANKWIRE|PMI)_\\w+")) {
          names.add(name);
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError("cannot read " + field, e);
      }
    }
    return names;
  }

  private static Item describe(Syntax syntax) {
    Item item = new Item().fact("type", syntax.kind());
    return switch (syntax.kind()) {
      case TEXT, FLAG -> item;
      case NUMBER, BYTES -> item.fact("minimum", syntax.min()).fact("maximum", syntax.max());
      case ONE_OF, LIST_OF -> item.fact("enum", syntax.choices());
    };
  }
}

package dev.rankwire.runtime.registry;

import java.util.ArrayList;
import java.util.List;

/** A setting as a tool sees it: the rank's value, or that of one communicator. */
public record ToolSetting(
    String name, Setting setting, Category category, Setting.Change change, String description)
    implements Variable {
  /** In one order for all processes of a release. */
  public static List<ToolSetting> all() {
    List<ToolSetting> all = new ArrayList<>();
    for (Setting setting : Setting.values()) {
      all.add(
          new ToolSetting(
              setting.name(),
              setting,
              setting.category(),
              setting.change(),
              setting.description()));
    }
    all.add(
        new ToolSetting(
            "COMM_COLLECTIVE_ALGORITHMS",
            Setting.COLLECTIVE_ALGORITHMS,
            Category.COMMUNICATOR,
            Setting.Change.COLLECTIVELY,
            "The algorithms of one communicator's collectives. It starts as `collective_algorithms`."));
    return all;
  }

  @Override
  public Verbosity verbosity() {
    return setting.verbosity();
  }

  /** Whether the value belongs to a communicator, and so has no environment variable. */
  public boolean isBound() {
    return change == Setting.Change.COLLECTIVELY;
  }
}

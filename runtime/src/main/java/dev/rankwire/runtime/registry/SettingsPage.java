package dev.rankwire.runtime.registry;

import java.util.Locale;

/** The manual's page of settings and counters, in Markdown. */
final class SettingsPage {
  private static final String SETTINGS =
      """
      # Settings and counters

      This page is the output of `rankwire info --markdown`.

      ## Settings

      The runtime reads these variables when a rank starts. Give all ranks of a job the same values.
      An empty variable counts as unset, and a value that is not accepted ends the job with an error that names it.
      In the [tool interface](tools.md), `RANKWIRE_EAGER_LIMIT` is the control variable `eager_limit`, and so on.
      A job whose ranks differ in a setting marked "alike" does not start.

      | Variable | Default | Accepts | A tool may write it | Meaning |
      | --- | --- | --- | --- | --- |
      """;

  private static final String COUNTERS =
      """

      ## Counters

      These are the tool interface's performance variables. Those of the categories `communicator` and `window` have a
      value for each such object. The others count for the whole rank, the messages of collectives included.

      | Name | Class | Category | Meaning |
      | --- | --- | --- | --- |
      """;

  private SettingsPage() {}

  static String text() {
    StringBuilder page = new StringBuilder(SETTINGS);
    for (ToolSetting control : ToolSetting.all()) {
      Setting setting = control.setting();
      page.append(
          row(
              code(control.isBound() ? control.label() : setting.variable()),
              code(setting.defaultValue()),
              setting.syntax().expectation(),
              words(control.change()),
              control.description()));
    }
    page.append(COUNTERS);
    for (Counter counter : Counter.values()) {
      page.append(
          row(
              code(counter.label()),
              word(counter.kind()),
              word(counter.category()),
              counter.description()));
    }
    return page.toString();
  }

  static String words(Setting.Change change) {
    return switch (change) {
      case ANY_TIME -> "at any time";
      case BEFORE_INIT -> "before Init";
      case BEFORE_INIT_ALIKE -> "before Init, alike";
      case COLLECTIVELY -> "collectively";
    };
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String code(String text) {
    return text.isEmpty() ? "" : "`" + text + "`";
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}

package dev.rankwire.runtime.registry;

import static dev.rankwire.runtime.registry.SettingsPage.word;
import static dev.rankwire.runtime.registry.SettingsPage.words;

import dev.rankwire.runtime.error.MpiFailure;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * {@code rankwire info}: lists the settings, with the values that a rank would get, and counters.
 */
public final class InfoCommand {
  private static final String USAGE =
      """
      usage: rankwire info [WORD]      the settings and counters, or those whose name or category has WORD
             rankwire info --markdown  all of them, as a page of the manual
      """;

  private InfoCommand() {}

  public static void main(String[] arguments) {
    System.exit(run(List.of(arguments), System.getenv(), System.out, System.err));
  }

  /**
   * Returns the exit status: 1 if nothing matches or a variable is bad, and 2 for bad arguments.
   */
  static int run(
      List<String> arguments, Map<String, String> environment, PrintStream out, PrintStream err) {
    String word = arguments.isEmpty() ? "" : arguments.getFirst();
    if (arguments.equals(List.of("--markdown"))) {
      out.print(SettingsPage.text());
      return 0;
    } else if (word.equals("--help") || word.equals("-h")) {
      out.print(USAGE);
      return 0;
    } else if (arguments.size() > 1 || word.startsWith("-")) {
      err.print(USAGE);
      return 2;
    }
    try {
      String listing = list(new Registry(environment), word);
      if (listing.isEmpty()) {
        err.println("rankwire: no setting or counter has \"" + word + "\" in its name or category");
        return 1;
      }
      out.print(listing);
      return 0;
    } catch (MpiFailure e) {
      err.println("rankwire: " + e.getMessage());
      return 1;
    }
  }

  private static String list(Registry registry, String word) {
    StringBuilder listing = new StringBuilder();
    for (Category category : Category.values()) {
      StringBuilder entries = new StringBuilder();
      for (ToolSetting control : ToolSetting.all()) {
        if (matches(control, category, word)) {
          entries.append(describe(control, registry));
        }
      }
      for (Counter counter : Counter.values()) {
        if (matches(counter, category, word)) {
          entries.append(entry(counter.label(), word(counter.kind()), counter));
        }
      }
      if (!entries.isEmpty()) {
        listing.append(listing.isEmpty() ? "" : "\n");
        listing.append(word(category)).append(": ").append(category.description()).append('\n');
        listing.append(entries);
      }
    }
    return listing.toString();
  }

  private static boolean matches(Variable variable, Category category, String word) {
    String wanted = word.toUpperCase(Locale.ROOT).replaceFirst("^RANKWIRE_", "");
    return variable.category() == category
        && (variable.name().contains(wanted) || category.name().contains(wanted));
  }

  private static String describe(ToolSetting control, Registry registry) {
    Setting setting = control.setting();
    String origin = setting.variable() + (registry.isSet(setting) ? " is set" : " is not set");
    String value = registry.format(setting);
    String heading = control.label() + " = " + (value.isEmpty() ? "\"\"" : value);
    return entry(heading, origin + "; writable " + words(control.change()), control)
        + "      Accepts "
        + setting.syntax().expectation()
        + ".\n";
  }

  private static String entry(String heading, String facts, Variable variable) {
    return "  %s  (%s; %s)\n      %s\n"
        .formatted(heading, facts, word(variable.verbosity()), variable.description());
  }
}

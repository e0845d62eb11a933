package dev.rankwire.runtime.registry;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.List;
import java.util.Map;

/** One rank's values for every {@link Setting} and {@link Counter}. */
@SuppressWarnings("EnumOrdinal") // Plain arrays, so that counting costs one store.
public final class Registry {
  private final Object[] values = new Object[Setting.values().length];
  private final long[] counts = new long[Counter.values().length];
  private final Map<String, String> environment;

  /**
   * Reads the settings. A variable that is empty counts as unset.
   *
   * @throws MpiFailure naming the first variable whose value is not accepted
   */
  public Registry(Map<String, String> environment) {
    this.environment = environment;
    for (Setting setting : Setting.values()) {
      String text = isSet(setting) ? variable(setting.variable()) : setting.defaultValue();
      Object value = setting.syntax().parse(text);
      if (value == null) {
        throw new MpiFailure(
            ErrorClass.ARG,
            setting.variable()
                + " is \""
                + text
                + "\", but must be "
                + setting.syntax().expectation());
      }
      values[setting.ordinal()] = value;
    }
  }

  /** Whether the environment gives the setting a value. */
  public boolean isSet(Setting setting) {
    return !variable(setting.variable()).isEmpty();
  }

  /** A variable that the launcher sets and that is not a setting; empty if absent. */
  public String variable(String name) {
    return environment.getOrDefault(name, "").strip();
  }

  public long number(Setting setting) {
    return (Long) values[setting.ordinal()];
  }

  public boolean flag(Setting setting) {
    return (Boolean) values[setting.ordinal()];
  }

  /** Free text, or a choice spelt as the setting declares it. */
  public String text(Setting setting) {
    return (String) values[setting.ordinal()];
  }

  /** Whether a list setting has {@code choice}. */
  public boolean lists(Setting setting, String choice) {
    return ((List<?>) values[setting.ordinal()]).contains(choice);
  }

  /** Not atomic: each counter has one writer at a time. */
  public void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  public long count(Counter counter) {
    return counts[counter.ordinal()];
  }
}

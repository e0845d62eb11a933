package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Checks that every rank has rank 0's value of the settings that ranks must agree on. With
 * different algorithms, say, a collective would hang or mix up its data.
 */
final class SettingsCheck {
  private static final String KEY = "rankwire-settings";

  private SettingsCheck() {}

  /** Before a fence. */
  static void publish(Bootstrap bootstrap, Registry registry) {
    if (bootstrap.rank() == 0 && bootstrap.size() > 1) {
      bootstrap.put(KEY, digests(registry));
    }
  }

  /** After that fence. */
  static void verify(Bootstrap bootstrap, Registry registry) {
    String first = bootstrap.rank() == 0 ? null : bootstrap.get(KEY);
    for (Setting setting : Setting.values()) {
      if (first != null && !first.contains(digest(setting, registry))) {
        throw new MpiFailure(
            ErrorClass.NOT_SAME,
            "%s is \"%s\" on rank %d, but not on rank 0. Give every rank the same value."
                .formatted(setting.variable(), registry.format(setting), bootstrap.rank()));
      }
    }
  }

  /** For comparing with a process of another group. */
  static int digestOfAll(Registry registry) {
    return digests(registry).hashCode();
  }

  static List<String> names() {
    return Arrays.stream(Setting.values())
        .filter(setting -> setting.change() == Setting.Change.BEFORE_INIT_ALIKE)
        .map(Setting::variable)
        .toList();
  }

  private static String digests(Registry registry) {
    StringBuilder digests = new StringBuilder();
    for (Setting setting : Setting.values()) {
      digests.append(digest(setting, registry));
    }
    return digests.toString();
  }

  /** Empty for a setting in which ranks may differ. */
  private static String digest(Setting setting, Registry registry) {
    if (setting.change() != Setting.Change.BEFORE_INIT_ALIKE) {
      return "";
    }
    String value = registry.format(setting).toLowerCase(Locale.ROOT).replace(" ", "");
    return String.join("", setting.name(), ":", Integer.toHexString(value.hashCode()), ",");
  }
}

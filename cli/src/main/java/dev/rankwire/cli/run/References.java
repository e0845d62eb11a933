package dev.rankwire.cli.run;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code $(NAME)} as the kubelet does, so that a command means the same here. */
final class References {
  private static final Pattern ESCAPE_OR_REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

  private References() {}

  /** {@code $$} becomes {@code $}, and a reference to an unknown name stays as it is. */
  static String expand(String text, Map<String, String> variables) {
    return ESCAPE_OR_REFERENCE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group(1) == null
                        ? "$"
                        : variables.getOrDefault(match.group(1), match.group())));
  }
}

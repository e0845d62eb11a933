package dev.rankwire.cli.submit;

import dev.rankwire.cli.CommandException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads {@code --sweep}. */
final class Sweep {
  /** Its value is the name that the sweep's jobs share. */
  static final String LABEL = "rankwire.dev/sweep";

  /** With a variable's name after it, a label whose value is the variable's. */
  static final String VALUE_LABEL = "sweep.rankwire.dev/";

  static final int MAX_JOBS = 1000;

  private static final String NUMBER = "(-?\\d{1,18}(?:\\.\\d{1,18})?)";
  private static final Pattern RANGE =
      Pattern.compile(NUMBER + "\\.\\." + NUMBER + "(?:\\.\\." + NUMBER + ")?");

  private Sweep() {}

  /** Each job's variables. The last option varies fastest. With no option, there is one job. */
  static List<Map<String, String>> combinationsOf(List<String> options) {
    List<Map<String, String>> combinations = List.of(Map.of());
    for (String option : options) {
      String[] parts = option.split("=", 2);
      if (parts.length < 2 || !parts[0].matches("[A-Za-z_]\\w*")) {
        throw refusal(option, "it needs a variable and values, as in SIZE=8,16 or SEED=1..10");
      } else if (combinations.getFirst().containsKey(parts[0])) {
        throw refusal(option, parts[0] + " is swept twice. Give all its values in one list");
      }
      List<String> values = new ArrayList<>();
      for (String item : parts[1].split(",", -1)) {
        values.addAll(valuesOf(item, option));
        if (values.size() * combinations.size() > MAX_JOBS) {
          throw tooMany(option);
        }
      }
      combinations =
          combinations.stream()
              .flatMap(earlier -> values.stream().map(value -> with(earlier, parts[0], value)))
              .toList();
    }
    return combinations;
  }

  /** A range is written as in bash, and includes both its ends. */
  private static List<String> valuesOf(String item, String option) {
    Matcher range = RANGE.matcher(item);
    if (item.isEmpty()) {
      throw refusal(option, "a value is empty");
    } else if (!range.matches()) {
      return List.of(item);
    }
    BigDecimal first = new BigDecimal(range.group(1));
    BigDecimal span = new BigDecimal(range.group(2)).subtract(first);
    BigDecimal step =
        range.group(3) == null ? BigDecimal.ONE : new BigDecimal(range.group(3)).abs();
    if (step.signum() == 0) {
      throw refusal(option, "a range's step cannot be 0");
    }
    BigDecimal steps = span.abs().divide(step, 0, RoundingMode.DOWN);
    if (steps.compareTo(BigDecimal.valueOf(MAX_JOBS)) >= 0) {
      throw tooMany(option);
    }
    int width = range.group(1).matches("0\\d+") ? range.group(1).length() : 0;
    return IntStream.rangeClosed(0, steps.intValue())
        .mapToObj(
            index -> first.add(step.multiply(BigDecimal.valueOf((long) index * span.signum()))))
        .map(BigDecimal::toPlainString)
        .map(
            value ->
                "0".repeat(value.startsWith("-") ? 0 : Math.max(0, width - value.length())) + value)
        .toList();
  }

  private static Map<String, String> with(Map<String, String> earlier, String name, String value) {
    Map<String, String> all = new LinkedHashMap<>(earlier);
    all.put(name, value);
    return all;
  }

  private static CommandException tooMany(String option) {
    return refusal(
        option,
        "a sweep has at most %d jobs. Split it, or let each job work through several values"
            .formatted(MAX_JOBS));
  }

  private static CommandException refusal(String option, String why) {
    return CommandException.refused("--sweep " + option + ": " + why + ".");
  }
}

package dev.rankwire.runtime.registry;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values that a setting accepts. Case and surrounding spaces never matter. */
public record Syntax(Kind kind, long min, long max, List<String> choices) {
  /** The shapes of value. */
  public enum Kind {
    TEXT,
    FLAG,
    NUMBER,
    BYTES,
    ONE_OF,
    LIST_OF
  }

  static Syntax text() {
    return new Syntax(Kind.TEXT, 0, 0, List.of());
  }

  static Syntax flag() {
    return new Syntax(Kind.FLAG, 0, 0, List.of());
  }

  static Syntax number(long min, long max) {
    return new Syntax(Kind.NUMBER, min, max, List.of());
  }

  static Syntax bytes(long min, long max) {
    return new Syntax(Kind.BYTES, min, max, List.of());
  }

  static Syntax oneOf(String... choices) {
    return new Syntax(Kind.ONE_OF, 0, 0, List.of(choices));
  }

  static Syntax listOf(String... choices) {
    return new Syntax(Kind.LIST_OF, 0, 0, List.of(choices));
  }

  /** What is accepted, in words. */
  public String expectation() {
    return switch (kind) {
      case TEXT -> "text";
      case FLAG -> "true or false";
      case NUMBER -> "a whole number from " + min + " to " + max;
      case BYTES -> "a size such as 4096, 64KiB or 8MiB, from " + min + " to " + max + " bytes";
      case ONE_OF -> "one of " + String.join(", ", choices);
      case LIST_OF -> "a comma-separated list of " + String.join(", ", choices);
    };
  }

  /** A String, Boolean, Long or list of Strings, or null if the text is not accepted. */
  @Nullable Object parse(String text) {
    return switch (kind) {
      case TEXT -> text;
      case FLAG -> parseFlag(text);
      case NUMBER -> parseNumber(text, 0);
      case BYTES -> parseBytes(text.toLowerCase(Locale.ROOT));
      case ONE_OF -> parseChoice(text);
      case LIST_OF -> parseList(text);
    };
  }

  private static @Nullable Boolean parseFlag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1", "yes", "on" -> true;
      case "false", "0", "no", "off" -> false;
      default -> null;
    };
  }

  private @Nullable Long parseNumber(String digits, int shift) {
    try {
      long value = Math.multiplyExact(Long.parseLong(digits), 1L << shift);
      return value >= min && value <= max ? value : null;
    } catch (NumberFormatException | ArithmeticException e) {
      return null;
    }
  }

  private @Nullable Long parseBytes(String text) {
    int end = 0;
    while (end < text.length() && Character.isDigit(text.charAt(end))) {
      end++;
    }
    String digits = text.substring(0, end);
    return switch (text.substring(end).strip()) {
      case "", "b" -> parseNumber(digits, 0);
      case "k", "ki", "kib" -> parseNumber(digits, 10);
      case "m", "mi", "mib" -> parseNumber(digits, 20);
      case "g", "gi", "gib" -> parseNumber(digits, 30);
      default -> null;
    };
  }

  private @Nullable String parseChoice(String text) {
    for (String choice : choices) {
      if (choice.equalsIgnoreCase(text)) {
        return choice;
      }
    }
    return null;
  }

  private @Nullable List<String> parseList(String text) {
    List<String> chosen = new ArrayList<>();
    for (String item : text.split(",", -1)) {
      String choice = parseChoice(item.strip());
      if (choice == null) {
        return null;
      }
      chosen.add(choice);
    }
    return List.copyOf(chosen);
  }
}

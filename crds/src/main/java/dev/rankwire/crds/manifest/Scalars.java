package dev.rankwire.crds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a YAML scalar without quotes means to kubectl. Dates and {@code 12:30} are strings. */
final class Scalars {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** No number that a field can hold is longer, and converting one takes quadratic time. */
  private static final int MAX_NUMBER_LENGTH = 400;

  private static final Pattern INTEGER =
      Pattern.compile(
          "(?<sign>[-+]?)(?:0x(?<hex>[0-9a-f]+)|0b(?<binary>[01]+)|0o?(?<octal>[0-7]+)|(?<decimal>\\d+))");
  private static final Pattern FLOAT =
      Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)(e[-+]?\\d+)?");

  /** A noncharacter, which Unicode keeps for a program's own use. */
  private static final String HIDDEN_DASH = "\uFDD0";

  private Scalars() {}

  /** kubectl takes the dash of {@code [cat, -]} for a string, where YAML 1.2 wants it quoted. */
  static String hideDashes(String yaml) {
    return yaml.replaceAll("-(?=[,\\]}])", HIDDEN_DASH);
  }

  static String showDashes(String scalar) {
    return scalar.replace(HIDDEN_DASH, "-");
  }

  static JsonNode valueOf(String plain) {
    return switch (plain) {
      case "", "~", "null", "Null", "NULL" -> NODES.nullNode();
      case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" ->
          NODES.booleanNode(true);
      case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" ->
          NODES.booleanNode(false);
      case ".nan", ".NaN", ".NAN" -> NODES.numberNode(Double.NaN);
      case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" ->
          NODES.numberNode(Double.POSITIVE_INFINITY);
      case "-.inf", "-.Inf", "-.INF" -> NODES.numberNode(Double.NEGATIVE_INFINITY);
      default ->
          plain.length() > MAX_NUMBER_LENGTH || "+-.0123456789".indexOf(plain.charAt(0)) < 0
              ? NODES.textNode(plain)
              : numberOrString(plain);
    };
  }

  /** A number beyond 64 bits is a float, and one beyond a float's range is a string. */
  private static JsonNode numberOrString(String plain) {
    String digits = plain.replace("_", "").toLowerCase(Locale.ROOT);
    Matcher integer = INTEGER.matcher(digits);
    if (integer.matches()) {
      BigInteger value = valueOf(integer);
      if (value.bitLength() < Integer.SIZE) {
        return NODES.numberNode(value.intValue());
      } else if (value.bitLength() < Long.SIZE + (value.signum() > 0 ? 1 : 0)) {
        return NODES.numberNode(value);
      }
    }
    return FLOAT.matcher(digits).matches() && Double.isFinite(Double.parseDouble(digits))
        ? NODES.numberNode(Double.parseDouble(digits))
        : NODES.textNode(plain);
  }

  private static BigInteger valueOf(Matcher integer) {
    String sign = integer.group("sign");
    if (integer.group("hex") != null) {
      return new BigInteger(sign + integer.group("hex"), 16);
    } else if (integer.group("binary") != null) {
      return new BigInteger(sign + integer.group("binary"), 2);
    } else if (integer.group("octal") != null) {
      return new BigInteger(sign + integer.group("octal"), 8);
    }
    return new BigInteger(sign + integer.group("decimal"));
  }
}

package dev.rankwire.agent.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Arguments and variables as strings of one char per byte. The JVM decodes its own by the locale,
 * which most images lack, and so loses every byte outside ASCII. Raw text reaches a rank intact.
 */
public final class RawText {
  private RawText() {}

  public static String of(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  public static String readable(String raw) {
    return new String(bytesOf(raw), UTF_8);
  }

  /** The last {@code count} words of this process's command line. */
  public static List<String> lastArguments(int count) {
    List<String> words = commandLine();
    return words.subList(words.size() - count, words.size());
  }

  static List<String> commandLine() {
    return read("/proc/self/cmdline");
  }

  /** The variables that this process was started with. */
  public static Map<String, String> environment() {
    return environmentIn("/proc/self/environ");
  }

  /** The variables in a file that ends each with a zero byte. */
  public static Map<String, String> environmentIn(String file) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String entry : read(file)) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        variables.put(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    return variables;
  }

  static byte[] bytesOf(String raw) {
    return raw.getBytes(ISO_8859_1);
  }

  static List<byte[]> bytesOf(List<String> words) {
    List<byte[]> all = new ArrayList<>();
    words.forEach(word -> all.add(bytesOf(word)));
    return all;
  }

  /** Each variable as {@code NAME=value}. */
  static List<byte[]> bytesOf(Map<String, String> environment) {
    List<byte[]> all = new ArrayList<>();
    environment.forEach((name, value) -> all.add(bytesOf(name + "=" + value)));
    return all;
  }

  private static List<String> read(String file) {
    try (InputStream in = new FileInputStream(file)) {
      List<String> words = List.of(new String(in.readAllBytes(), ISO_8859_1).split("\0", -1));
      return words.subList(0, words.size() - 1);
    } catch (IOException e) {
      throw new UncheckedIOException("Rankwire needs Linux, with /proc mounted", e);
    }
  }
}

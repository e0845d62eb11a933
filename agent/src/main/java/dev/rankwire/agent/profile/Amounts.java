package dev.rankwire.agent.profile;

import java.util.List;
import java.util.Locale;

/** Numbers with their units, the same in every locale. */
final class Amounts {
  private static final List<String> BYTE_UNITS =
      List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Amounts() {}

  static String time(double nanos) {
    if (nanos >= 1e9) {
      return decimal(nanos / 1e9, 2) + " s";
    }
    return nanos >= 1e6 ? decimal(nanos / 1e6, 1) + " ms" : decimal(nanos / 1e3, 1) + " µs";
  }

  static String bytes(long bytes) {
    int unit = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    long scale = 1L << (10 * unit);
    return decimal((double) bytes / scale, bytes % scale == 0 ? 0 : 1) + " " + BYTE_UNITS.get(unit);
  }

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static double percent(double part, double whole) {
    return whole <= 0 ? 0 : 100 * part / whole;
  }

  static String share(double part, double whole) {
    return decimal(percent(part, whole), 1) + "%";
  }

  static String decimal(double number, int places) {
    return String.format(Locale.ROOT, "%." + places + "f", number);
  }
}

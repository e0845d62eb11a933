package dev.rankwire.runtime.reduction;

/**
 * The predefined operations on two numbers, for {@link ArrayLoops} and {@link UncheckedLoops}
 * alike. Integers wrap around, and narrower ones are computed as ints. MAX and MIN are Java's: NaN
 * wins, and -0 is below 0.
 *
 * <p>Each operation on numbers is one expression, which both JIT compilers always inline.
 */
final class Arithmetic {
  private Arithmetic() {}

  static int sum(int x, int y) {
    return x + y;
  }

  static long sum(long x, long y) {
    return x + y;
  }

  static float sum(float x, float y) {
    return x + y;
  }

  static double sum(double x, double y) {
    return x + y;
  }

  static int product(int x, int y) {
    return x * y;
  }

  static long product(long x, long y) {
    return x * y;
  }

  static float product(float x, float y) {
    return x * y;
  }

  static double product(double x, double y) {
    return x * y;
  }

  static int max(int x, int y) {
    return Math.max(x, y);
  }

  static long max(long x, long y) {
    return Math.max(x, y);
  }

  static float max(float x, float y) {
    return Math.max(x, y);
  }

  static double max(double x, double y) {
    return Math.max(x, y);
  }

  static int min(int x, int y) {
    return Math.min(x, y);
  }

  static long min(long x, long y) {
    return Math.min(x, y);
  }

  static float min(float x, float y) {
    return Math.min(x, y);
  }

  static double min(double x, double y) {
    return Math.min(x, y);
  }
}

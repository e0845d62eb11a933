package dev.rankwire.cli.bench;

/** One benchmark at one size, ready to run. All ranks call each method together. */
interface Trial extends AutoCloseable {
  /** Runs one round on fresh data, and throws {@link WrongData} if it delivers anything else. */
  void check(int round);

  /** Returns a reading for {@link Unit#of}. */
  double measure(Stopwatch stopwatch);

  @Override
  default void close() {}
}

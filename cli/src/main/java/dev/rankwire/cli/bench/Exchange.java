package dev.rankwire.cli.bench;

import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;

/**
 * A trial whose every round moves data from the ranks' {@code out} to their {@code in}.
 *
 * @param messages how many messages or calls one round counts as
 * @param operation runs the round of the given number
 * @param expected gives, for a round and an index, what {@code in} must then hold there
 */
record Exchange(
    Stage stage,
    Payload out,
    Payload in,
    int messages,
    IntConsumer operation,
    IntBinaryOperator expected)
    implements Trial {
  /** What {@code in} holds where nothing must arrive. */
  static final int UNTOUCHED = -1;

  /** A prime that fits a byte, so that data which is shifted by a power of two differs. */
  private static final int PERIOD = 127;

  /** What a rank's {@code out} holds when a round is checked. */
  static int sent(int rank, int round, int index) {
    return (rank * 31 + round * 17 + index % PERIOD) % PERIOD;
  }

  static int sum(int ranks, int round, int index) {
    int sum = 0;
    for (int rank = 0; rank < ranks; rank++) {
      sum += sent(rank, round, index);
    }
    return sum;
  }

  @Override
  public void check(int round) {
    out.fill(index -> sent(stage.rank(), round, index));
    in.fill(_ -> UNTOUCHED);
    stage.world().barrier();
    operation.accept(round);
    stage.world().barrier();
    for (int index = 0, count = in.count(); index < count; index++) {
      int value = expected.applyAsInt(round, index);
      if (in.get(index) != value) {
        throw new WrongData(index, in.get(index), value);
      }
    }
  }

  @Override
  public double measure(Stopwatch stopwatch) {
    return stopwatch.secondsPerRound(operation) / messages;
  }
}

package dev.rankwire.cli.bench;

import static dev.rankwire.cli.bench.Exchange.UNTOUCHED;
import static dev.rankwire.cli.bench.Exchange.sent;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static mpi.MPI.BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import mpi.MPI;
import mpi.Win;

/** Rank 0 reaches into the last rank's allocated window, and flushes after each access. */
record WindowTrial(Win window, Trial accesses) implements Trial {
  static Trial put(Stage stage) {
    Win window = open(stage);
    Payload origin = stage.blocks(1);
    long bytes = stage.bytes();
    Runnable put = () -> window.put(origin.buffer(), bytes, BYTE, stage.last(), 0L, bytes, BYTE);
    IntConsumer round = flushed(stage, window, put);
    IntBinaryOperator expected = moved(stage, 0, stage.last());
    return new WindowTrial(window, new Exchange(stage, origin, own(window), 1, round, expected));
  }

  static Trial get(Stage stage) {
    Win window = open(stage);
    Payload origin = stage.blocks(1);
    long bytes = stage.bytes();
    Runnable get = () -> window.get(origin.buffer(), bytes, BYTE, stage.last(), 0L, bytes, BYTE);
    IntConsumer round = flushed(stage, window, get);
    IntBinaryOperator expected = moved(stage, stage.last(), 0);
    return new WindowTrial(window, new Exchange(stage, own(window), origin, 1, round, expected));
  }

  static Trial fetchAndOp(Stage stage) {
    Win window = open(stage);
    return new WindowTrial(window, new Counting(stage, window));
  }

  /** Adds one again and again, so each addition must fetch the number of those before it. */
  private static final class Counting implements Trial {
    private final Stage stage;
    private final Payload fetched;
    private final IntConsumer addOne;
    private long additions;

    Counting(Stage stage, Win window) {
      this.stage = stage;
      Payload one = Payload.ofBytes(Long.BYTES, false);
      one.memory().set(JAVA_LONG, 0, 1);
      fetched = Payload.ofBytes(Long.BYTES, false);
      own(window).fill(_ -> 0);
      window.sync();
      stage.world().barrier();
      Runnable add =
          () -> {
            window.fetchAndOp(one.buffer(), fetched.buffer(), MPI.LONG, stage.last(), 0L, MPI.SUM);
            additions++;
          };
      addOne = flushed(stage, window, add);
    }

    @Override
    public void check(int round) {
      addOne.accept(round);
      long before = fetched.memory().get(JAVA_LONG, 0);
      if (stage.rank() == 0 && before != additions - 1) {
        throw new WrongData(0, (double) before, additions - 1);
      }
    }

    @Override
    public double measure(Stopwatch stopwatch) {
      return stopwatch.secondsPerRound(addOne);
    }
  }

  private static Win open(Stage stage) {
    Win window = Win.allocate(stage.bytes(), 1, MPI.INFO_NULL, stage.world());
    window.lockAll(0);
    return window;
  }

  private static Payload own(Win window) {
    ByteBuffer memory = window.getBuffer();
    return new Payload(memory, MemorySegment.ofBuffer(memory), false);
  }

  private static IntConsumer flushed(Stage stage, Win window, Runnable access) {
    return _ -> {
      if (stage.rank() == 0) {
        access.run();
        window.flush(stage.last());
      }
    };
  }

  private static IntBinaryOperator moved(Stage stage, int from, int to) {
    return (round, index) -> stage.rank() == to ? sent(from, round, index) : UNTOUCHED;
  }

  @Override
  public void check(int round) {
    accesses.check(round);
  }

  @Override
  public double measure(Stopwatch stopwatch) {
    return accesses.measure(stopwatch);
  }

  @Override
  public void close() {
    window.unlockAll();
    window.free();
  }
}

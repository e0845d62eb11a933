package dev.rankwire.agent;

import dev.rankwire.agent.inquiry.Inquiry;
import dev.rankwire.pmi.protocol.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** {@code mpiexec --timeout}. A limit of 0 seconds is none. */
public record TimeLimit(int seconds) {
  /** What {@code timeout} exits with. */
  public static final int STATUS = 124;

  public static final String VARIABLE = "MPIEXEC_TIMEOUT";
  private static final int MAX_LINE_LENGTH = 1000;

  /** Enough for two rounds of questions with a silent rank. A silent pod would take for ever. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** When the time is up, asks the ranks where they are, and gives the lines to {@code stop}. */
  public void start(Inquiry ranks, Consumer<List<String>> stop) {
    start(ranks, PATIENCE, stop);
  }

  void start(Inquiry ranks, Duration patience, Consumer<List<String>> stop) {
    Thread.ofPlatform().daemon().name("time-limit").start(() -> await(ranks, patience, stop));
  }

  public boolean isSet() {
    return seconds > 0;
  }

  public String cause() {
    return "the job was stopped at its time limit of " + seconds + " s";
  }

  private void await(Inquiry ranks, Duration patience, Consumer<List<String>> stop) {
    List<String> lines = new ArrayList<>();
    try {
      Thread.sleep(Duration.ofSeconds(seconds));
      FutureTask<List<String>> diagnosis = new FutureTask<>(ranks::diagnose);
      Thread.ofPlatform().daemon().name("diagnosis").start(diagnosis);
      diagnosis
          .get(patience.toMillis(), TimeUnit.MILLISECONDS)
          .forEach(line -> lines.add(Text.oneLine(line, MAX_LINE_LENGTH)));
      lines.addFirst(lines.isEmpty() ? "time is up, and no rank answered" : "time is up:");
    } catch (TimeoutException e) {
      lines.add("time is up, and the ranks did not all answer in time");
    } catch (ExecutionException e) {
      lines.add("time is up, and the ranks could not be asked: " + e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      stop.accept(lines);
    }
  }
}

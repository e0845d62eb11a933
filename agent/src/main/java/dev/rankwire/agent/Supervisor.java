package dev.rankwire.agent;

import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.output.LostOutput;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Signal;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** What any process that runs a job's processes must do: take signals, and leave nothing behind. */
public final class Supervisor {
  /** For a filter that a rank started and did not wait for, such as {@code tee}, to finish. */
  private static final Duration OUTPUT_DRAIN_TIME = Duration.ofMillis(500);

  private static final Duration SHORT_WAIT = Duration.ofMillis(300);
  private static final Duration FOR_EVER = Duration.ofDays(36_500);

  private final EventLoop loop;
  private final Console console;
  private final Children children;
  private final Thread owner = Thread.currentThread();
  private boolean interruptedByUser;
  private boolean flushing;
  private boolean signalled;

  public Supervisor(EventLoop loop, Console console, Children children) {
    this.loop = loop;
    this.console = console;
    this.children = children;
  }

  public Console console() {
    return console;
  }

  public Children children() {
    return children;
  }

  /** Both consumers run on the loop. {@code forward} also gets Ctrl-Z, and the later SIGCONT. */
  public void handleSignals(Consumer<Signal> terminate, Consumer<Signal> forward) {
    for (Signal signal : List.of(Signal.TERM, Signal.INT, Signal.HUP)) {
      signal.handle(
          () -> {
            noteRequest(signal);
            loop.post(() -> terminate.accept(signal));
          });
    }
    for (Signal signal : List.of(Signal.USR1, Signal.CONT)) {
      signal.handle(() -> loop.post(() -> forward.accept(signal)));
    }
    Signal.TSTP.handle(
        () ->
            loop.post(
                () -> {
                  forward.accept(Signal.TSTP);
                  Signal.STOP.raise();
                }));
  }

  /** {@code stop} runs on the loop, and must end the job: a JVM ignores SIGPIPE, and prints on. */
  public void handleLostOutput(Consumer<LostOutput> stop) {
    console.whenLost(loss -> loop.post(() -> stop.accept(loss)));
  }

  /** After the loop: kills what is left, and lets the last output through if it can go quickly. */
  public void sweep(boolean succeeded) throws InterruptedException {
    if (succeeded) {
      console.awaitChildren(OUTPUT_DRAIN_TIME);
    }
    children.killAll();
    console.awaitChildren(SHORT_WAIT);
  }

  /**
   * Waits for the slowest reader, so that no output is lost, unless a signal says not to. Returns
   * the exit status: the job's, unless it succeeded and its last output could not be written.
   */
  public int flush(int jobStatus) {
    int status = jobStatus;
    try {
      Duration limit = beginFlush();
      console.awaitChildren(limit);
      LostOutput loss = console.loss();
      if (status == 0 && loss != null) {
        status = loss.status();
        console.say(loss.cause());
      }
      console.close(limit);
    } catch (InterruptedException signalled) {
      // Whoever sent the signal would rather have the process end than the rest of its output.
    }
    return status;
  }

  /** Whether this process itself has been told to end. */
  synchronized boolean wasSignalled() {
    return signalled;
  }

  private synchronized Duration beginFlush() {
    flushing = true;
    return interruptedByUser ? SHORT_WAIT : FOR_EVER;
  }

  private synchronized void noteRequest(Signal signal) {
    signalled = true;
    interruptedByUser |= signal != Signal.TERM;
    if (flushing) {
      owner.interrupt();
    }
  }
}

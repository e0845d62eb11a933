package dev.rankwire.agent.output;

import static dev.rankwire.agent.process.Descriptor.STANDARD_ERROR;
import static dev.rankwire.agent.process.Descriptor.STANDARD_OUTPUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.output.LinePump.Outlet;
import dev.rankwire.agent.process.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This process's standard output and error, shared between its children and its own messages. */
public final class Console {
  private final Outlet output;
  private final Outlet errors;
  private final List<Tail> children = new ArrayList<>();
  private final CompletableFuture<LostOutput> loss = new CompletableFuture<>();
  private final ExecutorService ownMessages =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("remarks").factory());

  /** {@code oneWriter} says that no line can be torn, so that none needs to be held back long. */
  public Console(boolean oneWriter) {
    LineSink sink = new LineSink();
    output =
        new Outlet(
            sink, STANDARD_OUTPUT, oneWriter || STANDARD_OUTPUT.isTerminal(), loss::complete);
    errors =
        new Outlet(
            streamsAreOne() ? sink : new LineSink(),
            STANDARD_ERROR,
            oneWriter || STANDARD_ERROR.isTerminal(),
            loss::complete);
  }

  /** Passes on a child's two streams, with {@code tag} in front of every line. */
  public Tail relay(Child child, String tag) {
    return relay(child, tag, null);
  }

  /** The same, and {@code copy} gets the lines too, without the tag. */
  public Tail relay(Child child, String tag, @Nullable OutputFile copy) {
    Tail tail = new Tail();
    new LinePump(child.output(), output, tag.getBytes(UTF_8), tail, copy).start();
    new LinePump(child.errors(), errors, tag.getBytes(UTF_8), tail, copy).start();
    children.add(tail);
    return tail;
  }

  /** With no tag. {@code reader} gets each line too, and whether it is of standard error. */
  public Tail relayAndRead(Child child, BiConsumer<String, Boolean> reader) {
    Tail tail = new Tail();
    byte[] tag = {};
    new LinePump(child.output(), output, tag, tail, null)
        .readBy(line -> reader.accept(line, false))
        .start();
    new LinePump(child.errors(), errors, tag, tail, null)
        .readBy(line -> reader.accept(line, true))
        .start();
    children.add(tail);
    return tail;
  }

  /** Tells of the first loss, before the child that wrote can notice it, on the writing thread. */
  public void whenLost(Consumer<LostOutput> listener) {
    var _ = loss.thenAccept(listener);
  }

  /** The first loss of a child's output, or null. */
  public @Nullable LostOutput loss() {
    return loss.getNow(null);
  }

  /** Writes a line of Rankwire's own to standard error, without waiting for the reader. */
  public void say(String message) {
    byte[] line = ("rankwire: " + message + "\n").getBytes(UTF_8);
    ownMessages.execute(() -> errors.sink().write(this, STANDARD_ERROR, line, line.length));
  }

  /** Waits at most so long for every child's streams to end and be written out. */
  public void awaitChildren(Duration limit) throws InterruptedException {
    long start = System.nanoTime();
    for (Tail child : children) {
      child.awaitEnd(limit.minusNanos(System.nanoTime() - start));
    }
  }

  /** For a process that goes on writing after this console has closed. */
  public void endLines() {
    output.sink().endLine(STANDARD_OUTPUT);
    errors.sink().endLine(STANDARD_ERROR);
  }

  /** Waits at most so long for the messages to be written. */
  public void close(Duration limit) throws InterruptedException {
    ownMessages.shutdown();
    var _ = ownMessages.awaitTermination(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static boolean streamsAreOne() {
    try {
      return Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
    } catch (IOException e) {
      return false;
    }
  }
}

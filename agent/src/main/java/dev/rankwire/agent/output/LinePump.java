package dev.rankwire.agent.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Readers;
import dev.rankwire.agent.process.WriteError;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies one pipe to a sink, holding back a line until it is whole. */
final class LinePump {
  /** A longer line is passed on in pieces, which other output may come between. */
  private static final int MAX_LINE_BYTES = 1024 * 1024;

  private static final int READ_BYTES = 16 * 1024;
  private static final int PROMPT_MILLIS = 100;

  /**
   * Where and how lines are written.
   *
   * @param showsPrompts whether an unfinished line is passed on when nothing follows it
   * @param onLoss hears of each write that fails
   */
  record Outlet(
      LineSink sink, Descriptor stream, boolean showsPrompts, Consumer<LostOutput> onLoss) {}

  private final Descriptor pipe;
  private final Outlet outlet;
  private final byte[] tag;
  private final Tail tail;
  private final @Nullable OutputFile copy;
  private @Nullable Consumer<String> reader;
  private byte[] buffer = new byte[0];
  private int size;
  private boolean atLineStart = true;

  LinePump(Descriptor pipe, Outlet outlet, byte[] tag, Tail tail, @Nullable OutputFile copy) {
    this.pipe = pipe;
    this.outlet = outlet;
    this.tag = tag;
    this.tail = tail;
    this.copy = copy;
  }

  /** Call it before {@link #start}. The reader gets each line, on the copying thread. */
  LinePump readBy(Consumer<String> lines) {
    reader = lines;
    return this;
  }

  void start() {
    Readers.whenReadable(pipe, this::run);
  }

  /** After a write that fails the pipe is closed, so that the process never waits to write. */
  private void run() {
    while (step()) {
      if (!mayHoldPrompt() && !pipe.awaitInput(0)) {
        start();
        return;
      }
    }
    pipe.close();
    if (copy != null) {
      report(copy.streamEnded());
    }
    tail.streamEnded();
  }

  private boolean mayHoldPrompt() {
    return size > 0 && outlet.showsPrompts();
  }

  private boolean step() {
    if (mayHoldPrompt() && !pipe.awaitInput(PROMPT_MILLIS)) {
      return passOn(size);
    }
    if (size == buffer.length) {
      if (size >= MAX_LINE_BYTES) {
        return passOn(size);
      }
      buffer = Arrays.copyOf(buffer, Math.max(READ_BYTES, size * 2));
    }
    int held = size;
    size += pipe.read(buffer, held, Math.min(READ_BYTES, buffer.length - held));
    if (size == held) {
      passOn(size);
      return false;
    }
    for (int end = size; end > held; end--) {
      if (buffer[end - 1] == '\n') {
        return passOn(end);
      }
    }
    return true;
  }

  private boolean passOn(int length) {
    if (length == 0) {
      return true;
    }
    tail.add(buffer, length);
    if (reader != null) {
      new String(buffer, 0, length, UTF_8).lines().forEach(reader);
    }
    if (copy != null) {
      report(copy.write(buffer, length));
    }
    byte[] out = tag.length == 0 ? buffer : tagged(length);
    WriteError error =
        outlet.sink().write(this, outlet.stream(), out, tag.length == 0 ? length : out.length);
    size -= length;
    System.arraycopy(buffer, length, buffer, 0, size);
    if (error != null) {
      outlet.onLoss().accept(LostOutput.of(outlet.stream(), error));
    }
    return error == null;
  }

  private void report(@Nullable LostOutput loss) {
    if (loss != null) {
      outlet.onLoss().accept(loss);
    }
  }

  private byte[] tagged(int length) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int i = 0; i < length; i++) {
      if (atLineStart) {
        out.writeBytes(tag);
      }
      out.write(buffer[i]);
      atLineStart = buffer[i] == '\n';
    }
    return out.toByteArray();
  }
}

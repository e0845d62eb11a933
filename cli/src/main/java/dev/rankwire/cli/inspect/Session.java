package dev.rankwire.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.inspect.Chunks;
import dev.rankwire.agent.inspect.InspectMain;
import dev.rankwire.cli.text.Words;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** A running task of {@link InspectMain}'s. Reading its output throws if the task has failed. */
interface Session extends AutoCloseable {
  InputStream output();

  OutputStream input();

  /** After the end of the output. */
  int awaitStatus() throws IOException, InterruptedException;

  @Override
  void close();

  /** The lines up to the next {@link InspectMain#END}. What a pod prints has a limit. */
  default List<String> readLines() throws IOException {
    int maxBytes = 64 << 20;
    List<String> lines = new ArrayList<>();
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int count = 0; count < maxBytes; count++) {
      int next = output().read();
      if (next < 0) {
        throw new EOFException("the answer ended too soon");
      } else if (next != '\n') {
        line.write(next);
      } else if (line.toString(UTF_8).equals(InspectMain.END)) {
        return lines;
      } else {
        lines.add(line.toString(UTF_8));
        line.reset();
      }
    }
    throw new IOException("the answer is longer than " + Words.bytes(maxBytes));
  }

  /** Sends a stream in {@link Chunks}, on a thread of its own. */
  default void feed(InputStream from) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                Chunks.encode(from, input());
              } catch (IOException e) {
                // The task has ended or stopped reading, which its output shows.
              }
            });
  }
}

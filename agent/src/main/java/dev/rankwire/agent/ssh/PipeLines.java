package dev.rankwire.agent.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.Descriptor;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Reads the short lines that the pod's own scripts write to the agent. */
public final class PipeLines {
  /** The rest of a longer line is dropped. Up to this length, two writers' lines never mix. */
  private static final int MAX_LINE_BYTES = 4096;

  private PipeLines() {}

  /** Both actions run on the loop, and the pipe is closed before the second. */
  public static void listen(
      Descriptor pipe, EventLoop loop, Consumer<String> onLine, Runnable onEnd) {
    Thread.ofPlatform()
        .daemon()
        .name("pipe-lines")
        .start(
            () -> {
              readAll(pipe, line -> loop.postAndWait(() -> onLine.accept(line)));
              pipe.close();
              loop.post(onEnd);
            });
  }

  private static void readAll(Descriptor pipe, Consumer<String> onLine) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] buffer = new byte[256];
    for (int count; (count = pipe.read(buffer, 0, buffer.length)) > 0; ) {
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\n') {
          onLine.accept(line.toString(UTF_8));
          line.reset();
        } else if (line.size() < MAX_LINE_BYTES) {
          line.write(buffer[i]);
        }
      }
    }
  }
}

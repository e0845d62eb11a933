package dev.rankwire.agent.stack;

import dev.rankwire.agent.inquiry.Obstacle;
import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.os.Unwinder.Snapshot;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/** The agent's end of an {@link UnwinderMain}. For one thread. */
final class UnwinderProcess implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 8000;

  private final Descriptor requests;
  private final Child child;
  private final DataInputStream answers = new DataInputStream(new Answers());
  private volatile boolean exited;

  /** It gets no variables, so that neither the image's JVM options nor debuginfod apply. */
  UnwinderProcess(Children children) {
    String home = RawText.of(System.getProperty("java.home"));
    Command command =
        new Command(
            List.of(
                home + "/bin/java",
                "@" + home + "/lib/small-jvm.args",
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash",
                "-Xlog:disable",
                UnwinderMain.class.getName()),
            Map.of(),
            null);
    Descriptor.Pair pipe = Descriptor.pipe();
    requests = pipe.second();
    try {
      child = children.spawn(command, pipe.first(), _ -> exited = true);
    } catch (RuntimeException e) {
      requests.close();
      throw e;
    } finally {
      pipe.first().close();
    }
  }

  /** After an {@link IOException}, this is of no more use. */
  Sighting walk(int pid, Snapshot snapshot) throws IOException, Obstructed {
    byte[] request = UnwinderMain.request(pid, snapshot);
    requests.write(request, request.length);
    if (!answers.readBoolean()) {
      throw new Obstructed(Obstacle.NO_ELFUTILS);
    }
    return Sighting.read(answers);
  }

  @Override
  public void close() {
    if (!exited) {
      child.signal(Signal.KILL);
    }
    List.of(requests, child.output(), child.errors()).forEach(Descriptor::close);
  }

  private final class Answers extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (!child.output().awaitInput(TIMEOUT_MILLIS)) {
        throw new IOException("the unwinder does not answer");
      }
      int count = child.output().read(into, offset, length);
      return count == 0 ? -1 : count;
    }
  }
}

package dev.rankwire.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.inspect.InspectMain.Task;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/** This machine, for the job that the process {@code root} runs. */
record LocalHost(long root) implements RankHost {
  @Override
  public String name() {
    return "localhost";
  }

  /** No connection can break here, and the task itself gives up on a silent rank. */
  @Override
  public Session start(Task task, List<String> arguments, Duration silenceLimit)
      throws IOException {
    ProcessBuilder builder = builderOf(task, arguments);
    if (task == Task.EXEC) {
      builder.redirectError(ProcessBuilder.Redirect.INHERIT);
    }
    return new LocalSession(builder.start(), task != Task.EXEC);
  }

  @Override
  public int runOnTerminal(List<String> arguments) throws IOException, InterruptedException {
    return builderOf(Task.TERMINAL, arguments).inheritIO().start().waitFor();
  }

  private ProcessBuilder builderOf(Task task, List<String> arguments) {
    return new ProcessBuilder(
        RankHost.commandOf(System.getProperty("java.home"), root, task, arguments));
  }

  private static final class LocalSession extends FilterInputStream implements Session {
    private final Process process;
    private final boolean mustSucceed;

    LocalSession(Process process, boolean mustSucceed) {
      super(process.getInputStream());
      this.process = process;
      this.mustSucceed = mustSucceed;
    }

    @Override
    public InputStream output() {
      return this;
    }

    @Override
    public OutputStream input() {
      return process.getOutputStream();
    }

    @Override
    public int awaitStatus() throws InterruptedException {
      return process.waitFor();
    }

    @Override
    public int read() throws IOException {
      return unlessFailed(super.read());
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return unlessFailed(super.read(bytes, offset, length));
    }

    @Override
    public void close() {
      process.destroy();
    }

    private int unlessFailed(int result) throws IOException {
      if (result < 0 && mustSucceed && process.onExit().join().exitValue() != 0) {
        throw new IOException(new String(process.getErrorStream().readAllBytes(), UTF_8).strip());
      }
      return result;
    }
  }
}

package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.InspectMain;
import dev.rankwire.agent.inspect.InspectMain.Task;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.files.PodTask;
import dev.rankwire.pmi.protocol.AgentContract;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/** Reached through {@code pods/exec}, which the role {@code edit} has. It needs no shell. */
record PodHost(Jobs jobs, RankPod pod) implements RankHost {
  private record PodSession(PodTask output, OutputStream input) implements Session {
    @Override
    public int awaitStatus() throws IOException {
      return output.awaitStatus();
    }

    @Override
    public void close() {
      output.close();
    }
  }

  @Override
  public String name() {
    return pod.name();
  }

  @Override
  public Session start(Task task, List<String> arguments, Duration silenceLimit)
      throws IOException {
    PodTask.Mode mode = task == Task.EXEC ? PodTask.Mode.COMMAND : PodTask.Mode.TASK;
    PodTask running = open(task, arguments, mode, silenceLimit);
    return new PodSession(running, running.input());
  }

  @Override
  public int runOnTerminal(List<String> arguments) throws IOException {
    try (PodTask running = open(Task.TERMINAL, arguments, PodTask.Mode.TERMINAL, PATIENT);
        RawTerminal terminal = new RawTerminal()) {
      running.resize(terminal.columns(), terminal.rows());
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  System.in.transferTo(running.input());
                } catch (IOException e) {
                  // The command has ended, which its output shows.
                }
              });
      running.transferTo(new FileOutputStream(FileDescriptor.out));
      return running.awaitStatus();
    }
  }

  private PodTask open(Task task, List<String> arguments, PodTask.Mode mode, Duration silenceLimit)
      throws IOException {
    List<String> command =
        RankHost.commandOf(AgentContract.POD_HOME, InspectMain.EVERYWHERE, task, arguments);
    return new PodTask(jobs, pod.name(), pod.container().getName(), command, mode, silenceLimit);
  }
}

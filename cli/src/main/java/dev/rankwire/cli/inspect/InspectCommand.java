package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.Chunks;
import dev.rankwire.agent.inspect.InspectMain.Task;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.text.DurationOption;
import dev.rankwire.cli.why.LocalInquiry;
import dev.rankwire.pmi.protocol.Inspection;
import dev.rankwire.pmi.protocol.Inspection.Subject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** A command for one running job: the one named, or else the one on this machine. */
abstract class InspectCommand extends ClusterCommand {
  static final String JOB_HELP = "A job on the cluster. With none, the job on this machine.";

  @Spec @Nullable CommandSpec spec;

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "The process of one rankwire run or mpiexec on this machine.")
  @Nullable Long pid;

  /** Returns the exit status. The message of an exception is for the user. */
  abstract int inspect() throws IOException, InterruptedException;

  @Override
  protected final int run() throws InterruptedException {
    try {
      return inspect();
    } catch (IOException e) {
      throw CommandException.failed(String.valueOf(e.getMessage()));
    }
  }

  final RunningJob find(@Nullable String name) {
    if (name != null && pid != null) {
      throw CommandException.refused("--pid is for a job on this machine, so it takes no JOB");
    } else if (name != null) {
      return RunningJob.of(jobs(), jobs().view(name));
    }
    List<LocalInquiry> found = LocalInquiry.find(pid, Objects.requireNonNull(spec).name());
    if (found.size() > 1) {
      throw CommandException.refused(
          "several jobs run on this machine. Choose one with --pid: "
              + found.stream().map(LocalInquiry::title).collect(Collectors.joining(", ")));
    }
    return RunningJob.of(found.getFirst());
  }

  static void requireNew(Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw CommandException.refused(file + " exists. Remove it, or name another with --file");
    }
  }

  /** Copies one rank's answer. */
  static void ask(RankHost host, int rank, Subject subject, Duration time, OutputStream to)
      throws IOException {
    List<String> arguments = List.of(Integer.toString(rank), subject.name(), secondsOf(time));
    try (Session session = host.start(Task.ASK, arguments, RankHost.PROMPT.plus(time))) {
      Chunks.decode(session.output(), to);
    }
  }

  static String secondsOf(Duration time) {
    return Long.toString(time.toSeconds());
  }

  /** Reads how long to measure. */
  static final class MeasuringTime implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      Duration time = new DurationOption().convert(text);
      if (time.isZero() || time.toSeconds() > Inspection.MAX_SECONDS) {
        throw new TypeConversionException("'" + text + "' is not from 1s to 1h");
      }
      return time;
    }
  }
}

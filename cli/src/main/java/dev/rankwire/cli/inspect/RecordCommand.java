package dev.rankwire.cli.inspect;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.text.Words;
import dev.rankwire.pmi.protocol.Inspection.Subject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire record}. */
@Command(
    name = "record",
    description = "Takes a flight recording (JFR) of one running Java rank, and saves it here.")
public final class RecordCommand extends OneRankCommand {
  @Parameters(paramLabel = "JOB", arity = "0..1", description = JOB_HELP)
  @Nullable String name;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = MeasuringTime.class,
      description = "How long it records (default: 30s).")
  Duration duration = Duration.ofSeconds(30);

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "The new file (default: rank-N.jfr).")
  @Nullable Path file;

  @Override
  int inspect() throws IOException, InterruptedException {
    Path target = file == null ? Path.of("rank-" + rank + ".jfr") : file;
    requireNew(target);
    RankHost host = find(name).hostOf(rank);
    Path partial = target.resolveSibling(".rankwire-" + UUID.randomUUID());
    partial.toFile().deleteOnExit();
    try (OutputStream recording = create(partial, target)) {
      Words.remark("recording rank " + rank + " for " + Words.duration(duration));
      ask(host, rank, Subject.FLIGHT_RECORDING, duration, recording);
    }
    Files.move(partial, target);
    Words.remark("the recording is in " + target + " (" + Words.bytes(Files.size(target)) + ")");
    return ExitCode.OK;
  }

  private static OutputStream create(Path partial, Path target) {
    try {
      return Files.newOutputStream(partial, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw CommandException.refused(
          "cannot write " + target + ": its folder is missing, full or not writable");
    }
  }
}

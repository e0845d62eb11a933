package dev.rankwire.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.Inspection.Subject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code rankwire threads}. */
@Command(name = "threads", description = "Prints a thread dump of one running Java rank.")
public final class ThreadsCommand extends OneRankCommand {
  @Parameters(paramLabel = "JOB", arity = "0..1", description = JOB_HELP)
  @Nullable String name;

  @Override
  int inspect() throws IOException, InterruptedException {
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    ask(find(name).hostOf(rank), rank, Subject.THREADS, Duration.ZERO, dump);
    // A thread's name is the program's to choose, and must not steer a terminal.
    System.out.writeBytes(
        dump.toString(UTF_8).replaceAll("[\\p{Cc}&&[^\n\t]]", " ").getBytes(UTF_8));
    return ExitCode.OK;
  }
}

package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.InspectMain;
import dev.rankwire.agent.inspect.InspectMain.Task;
import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.text.Words;
import dev.rankwire.pmi.protocol.RankProfile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire profile}. */
@Command(
    name = "profile",
    description = "Writes the page of --profile for a job that is already running.")
public final class ProfileCommand extends InspectCommand {
  @Parameters(paramLabel = "JOB", arity = "0..1", description = JOB_HELP)
  @Nullable String name;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = MeasuringTime.class,
      description = "How long it measures (default: 10s).")
  Duration duration = Duration.ofSeconds(10);

  @Option(
      names = "--file",
      paramLabel = "PAGE",
      description = "The new page (default: " + ProfileFile.DEFAULT_NAME + ").")
  String file = ProfileFile.DEFAULT_NAME;

  @Override
  int inspect() throws InterruptedException {
    ProfileFile page = openPage();
    requireNew(Path.of(file));
    RunningJob job = find(name);
    List<String> arguments = List.of(secondsOf(duration));
    List<String> lines =
        job
            .askAll(host -> host.lines(Task.PROFILE, arguments, RankHost.PROMPT.plus(duration)))
            .values()
            .stream()
            .flatMap(List::stream)
            .toList();
    // The page says how many ranks are missing, and one reason is enough.
    lines.stream()
        .filter(line -> line.startsWith(InspectMain.REFUSAL))
        .findFirst()
        .ifPresent(line -> Words.remark(line.substring(InspectMain.REFUSAL.length())));
    List<RankProfile> profiles =
        lines.stream().flatMap(line -> RankProfile.parse(line).stream()).toList();
    if (profiles.isEmpty()) {
      throw CommandException.failed("no rank of " + job.title() + " gave a profile");
    }
    profiles.forEach(page::add);
    requireNew(Path.of(file)); // One may have appeared while the ranks were measured.
    return page.write(job.title(), "while being measured") ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private ProfileFile openPage() {
    try {
      return new ProfileFile(file);
    } catch (IllegalArgumentException e) {
      throw CommandException.refused("cannot write the file '" + file + "'");
    }
  }
}

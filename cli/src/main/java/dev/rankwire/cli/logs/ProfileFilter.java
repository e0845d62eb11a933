package dev.rankwire.cli.logs;

import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.pmi.protocol.RankProfile;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the ranks' profiles out of a log, and passes the rest on.
 *
 * @param file gets them, if it is not null
 */
public record ProfileFilter(@Nullable ProfileFile file, Consumer<LogLine> rest)
    implements Consumer<LogLine> {
  @Override
  public void accept(LogLine line) {
    int start = line.text().indexOf(RankProfile.MARK);
    Optional<RankProfile> profile =
        start < 0 ? Optional.empty() : RankProfile.parse(line.text().substring(start));
    if (profile.isEmpty()) {
      rest.accept(line);
      return;
    }
    if (file != null) {
      file.add(profile.get());
    }
    // The program may have left a line of its own unfinished.
    LogLine before = new LogLine(line.pod(), line.time(), line.text().substring(0, start));
    if (!before.untagged().isEmpty()) {
      rest.accept(before);
    }
  }
}

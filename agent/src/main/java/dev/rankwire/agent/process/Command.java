package dev.rankwire.agent.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to run, all of it in {@link RawText}.
 *
 * @param folder the working folder, or null for this process's own
 */
public record Command(
    List<String> words, Map<String, String> environment, @Nullable String folder) {
  private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

  /** The files that {@code execvp} would try, in order. */
  public List<String> candidates() {
    String name = words.getFirst();
    if (name.contains("/") || name.isEmpty()) {
      return List.of(name);
    }
    List<String> files = new ArrayList<>();
    for (String entry : environment.getOrDefault("PATH", DEFAULT_PATH).split(":", -1)) {
      files.add((entry.isEmpty() ? "." : entry) + "/" + name);
    }
    return files;
  }

  /** A path of the command's, for use in this process, whose working folder may be another. */
  public String seenFromHere(String file) {
    return folder != null && !file.startsWith("/") ? folder + "/" + file : file;
  }
}

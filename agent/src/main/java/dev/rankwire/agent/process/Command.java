package dev.rankwire.agent.process;

import java.io.File;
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

  /** The words, with "./" before a name that is not on the PATH but is in the working folder. */
  public List<String> wordsTryingFolder() {
    List<String> found = new ArrayList<>(words);
    String local = "./" + words.getFirst();
    if (!words.getFirst().contains("/") && isFile(local)) {
      if (candidates().stream().noneMatch(this::isFile)) {
        found.set(0, local);
      }
    }
    return found;
  }

  /** Whether a path of the command's leads to a file. */
  public boolean isFile(String path) {
    return new File(RawText.readable(seenFromHere(path))).isFile();
  }

  /** A path of the command's, for use in this process, whose working folder may be another. */
  public String seenFromHere(String file) {
    return folder != null && !file.startsWith("/") ? folder + "/" + file : file;
  }
}

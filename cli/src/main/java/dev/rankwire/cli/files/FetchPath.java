package dev.rankwire.cli.files;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.text.Words;
import java.nio.file.Path;

/**
 * One {@code REMOTE:LOCAL} of a command line.
 *
 * @param remote absolute, in a pod
 * @param local the folder that gets the file, or what is in the folder
 * @param keepsName whether it gets the folder itself
 */
public record FetchPath(Path remote, Path local, boolean keepsName) {
  public static FetchPath parse(String text, String workingFolder) {
    String[] parts = text.split(":", 2);
    Path remote = Path.of(workingFolder).resolve(parts[0]).normalize();
    if (parts[0].isEmpty() || remote.getNameCount() == 0 || text.endsWith(":")) {
      throw CommandException.refused(
          "'%s' must be a file or folder in the pods, and a folder here, as in out:results"
              .formatted(text));
    }
    return new FetchPath(remote, Path.of(parts.length == 1 ? "." : parts[1]), parts.length == 1);
  }

  /** For one of several jobs. */
  FetchPath below(String job) {
    return new FetchPath(remote, local.resolve(job), keepsName);
  }

  /** As a word of a command that the user may paste. */
  String asTyped() {
    return Words.forShell(keepsName ? remote.toString() : remote + ":" + local);
  }
}

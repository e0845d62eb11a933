package dev.rankwire.agent.process;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.FileSystem;
import dev.rankwire.os.MissingFunctionException;
import dev.rankwire.os.Spawner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts one process in a new process group or session, with clean signals and the given standard
 * streams.
 */
final class PosixSpawn {
  private PosixSpawn() {}

  /** Returns the process id. With no {@code input}, the process reads {@code /dev/null}. */
  static int start(
      Command command,
      @Nullable Descriptor input,
      Descriptor output,
      Descriptor errors,
      boolean ownSession) {
    try (Spawner spawner = new Spawner()) {
      if (input == null) {
        spawner.addOpen(0, RawText.bytesOf("/dev/null"), Descriptors.O_RDONLY);
      } else if (input.number() != 0) {
        spawner.addDup2(input.number(), 0);
      }
      spawner.addDup2(output.number(), 1);
      spawner.addDup2(errors.number(), 2);
      enterFolder(spawner, command);
      if (spawner.isolate(ownSession) < 0) {
        throw new SpawnException("Rankwire needs glibc 2.29 or later", 1);
      }
      return search(spawner, command);
    } catch (MissingFunctionException e) {
      throw SpawnException.of(e);
    }
  }

  static void enterFolder(Spawner spawner, Command command) {
    if (command.folder() != null) {
      requireFolder(command.folder());
      spawner.addChdir(RawText.bytesOf(command.folder()));
    }
  }

  private static void requireFolder(String folder) {
    int result = FileSystem.access(RawText.bytesOf(folder + "/."), FileSystem.X_OK);
    if (result < 0) {
      throw new SpawnException(
          "cannot enter the folder " + RawText.readable(folder) + ": " + Errno.describe(-result),
          1);
    }
  }

  /** Does what {@code execvp} does, but on the child's PATH and not on this process's. */
  static int search(Spawner spawner, Command command) {
    String name = command.words().getFirst();
    int error = Errno.ENOENT;
    for (String file : command.candidates()) {
      if (FileSystem.access(RawText.bytesOf(command.seenFromHere(file)), FileSystem.F_OK) < 0) {
        continue;
      }
      int result = spawn(spawner, file, command.words(), command);
      if (result == -Errno.ENOEXEC) {
        result = spawnAsScript(spawner, file, command);
      }
      if (result > 0) {
        return result;
      }
      if (result == -Errno.ENOENT) {
        throw cannotRun(file, "its interpreter is missing, or its first line ends in CRLF", 126);
      }
      error = -result;
      if (error != Errno.EACCES) {
        break;
      }
    }
    throw error == Errno.ENOENT
        ? cannotRun(name, name.contains("/") ? "no such file" : "no such command on the PATH", 127)
        : cannotRun(name, Errno.describe(error), 126);
  }

  private static int spawnAsScript(Spawner spawner, String file, Command command) {
    List<String> words = new ArrayList<>(List.of("/bin/sh", file));
    words.addAll(command.words().subList(1, command.words().size()));
    int result = spawn(spawner, "/bin/sh", words, command);
    return result > 0 ? result : -Errno.ENOEXEC;
  }

  /** The process id, or minus the error's number. */
  private static int spawn(Spawner spawner, String file, List<String> words, Command command) {
    return spawner.spawn(
        RawText.bytesOf(file), RawText.bytesOf(words), RawText.bytesOf(command.environment()));
  }

  private static SpawnException cannotRun(String name, String reason, int status) {
    return new SpawnException("cannot run " + RawText.readable(name) + ": " + reason, status);
  }
}

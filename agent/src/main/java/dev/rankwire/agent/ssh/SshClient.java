package dev.rankwire.agent.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.NamedPipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One running {@code libexec/ssh}, as the agent's ends of the pipes that the script has made. It
 * waits for an answer that says what to do or what is wrong, and later for one with the status.
 *
 * @param files what the names of its files start with
 * @param signals has {@code ready} and then signals' names on its lines, and ends when the script
 *     has gone
 */
record SshClient(
    Path files,
    List<String> arguments,
    Descriptor signals,
    Descriptor input,
    Descriptor output,
    Descriptor errors,
    Descriptor answers) {

  /** Fails if the script has gone already. */
  static SshClient meet(Path files) throws IOException {
    List<Descriptor> ends = new ArrayList<>();
    try {
      String words = Files.readString(Path.of(files + ".words"), ISO_8859_1);
      ends.add(pipe(files, "signals").openToRead());
      ends.add(pipe(files, "in").openToRead());
      ends.add(pipe(files, "out").openToWrite());
      ends.add(pipe(files, "err").openToWrite());
      // Last, since this lets the script go on.
      Descriptor answers = pipe(files, "answers").openBothWays();
      return new SshClient(
          files, Calls.split(words), ends.get(0), ends.get(1), ends.get(2), ends.get(3), answers);
    } catch (IOException e) {
      ends.forEach(Descriptor::close);
      remove(files);
      throw e;
    }
  }

  /** {@code line} is raw text, and short enough for the pipe to take it at once. */
  void answer(String line) {
    answers.write((line + "\n").getBytes(ISO_8859_1), line.length() + 1);
  }

  /** For when the script has gone. The three streams are closed by whoever serves them. */
  void forget() {
    answers.close();
    remove(files);
  }

  private static NamedPipe pipe(Path files, String name) {
    return new NamedPipe(Path.of(files + "." + name));
  }

  private static void remove(Path files) {
    for (String name : List.of("words", "signals", "in", "out", "err", "answers")) {
      try {
        Files.deleteIfExists(Path.of(files + "." + name));
      } catch (IOException e) {
        // The next script with that process id removes it.
      }
    }
  }
}

package dev.rankwire.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.cli.text.Words;
import java.io.IOException;
import java.util.stream.Stream;

/** Until it is closed, the user's terminal passes every key on, Ctrl-C too. */
final class RawTerminal implements AutoCloseable {
  private final String settings = stty("-g");
  private final String[] size = stty("size").split(" ", 2);
  private final Thread atExit = new Thread(this::restore);

  RawTerminal() throws IOException {
    Runtime.getRuntime().addShutdownHook(atExit);
    stty("raw", "-echo");
  }

  int rows() {
    return Integer.parseInt(size[0]);
  }

  int columns() {
    return Integer.parseInt(size[1]);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(atExit);
    restore();
  }

  private void restore() {
    try {
      stty(settings);
    } catch (IOException e) {
      Words.remark("cannot restore the terminal: run reset");
    }
  }

  private static String stty(String... arguments) throws IOException {
    Process stty =
        new ProcessBuilder(Stream.concat(Stream.of("stty"), Stream.of(arguments)).toList())
            .inheritIO()
            .redirectOutput(ProcessBuilder.Redirect.PIPE)
            .start();
    return new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
  }
}

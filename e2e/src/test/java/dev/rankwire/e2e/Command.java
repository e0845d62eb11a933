package dev.rankwire.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A program run from the checkout's root, as a user would. The test's time-out ends it. */
public final class Command {
  public static final Path CHECKOUT = Path.of(System.getProperty("rankwire.checkout"));

  private final ProcessBuilder builder;
  private String input = "";

  private Command(String... words) {
    builder = new ProcessBuilder(words).directory(CHECKOUT.toFile());
  }

  public static Command of(String... words) {
    return new Command(words);
  }

  public Command with(String... words) {
    builder.command().addAll(List.of(words));
    return this;
  }

  public Command in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Command stdin(String text) {
    input = text;
    return this;
  }

  public Command env(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Result run() {
    try {
      Path in = Files.writeString(Files.createTempFile("rankwire", ".in"), input);
      Path out = Files.createTempFile("rankwire", ".out");
      Path err = Files.createTempFile("rankwire", ".err");
      try {
        builder.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
        int status = await(builder.start(), err);
        return new Result(toString(), status, Files.readString(out), Files.readString(err));
      } finally {
        for (Path file : List.of(in, out, err)) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int await(Process process, Path stderr) throws IOException {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      throw new AssertionError(this + " did not end:\n" + Files.readString(stderr), e);
    }
  }

  @Override
  public String toString() {
    return String.join(" ", builder.command());
  }
}

package dev.rankwire.agent.process;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** A FIFO. Opening one never waits for its other end here, as Java's own files would. */
public record NamedPipe(Path path) {
  private static final int O_RDONLY = 0;
  private static final int O_WRONLY = 1;
  private static final int O_RDWR = 2;
  private static final int O_NONBLOCK = 0x800;
  private static final int F_SETFL = 4;
  private static final int OWNER_ONLY = 0b110_000_000;

  public void create() throws IOException {
    var _ = call("mkfifo", OWNER_ONLY);
  }

  /** With no writer, a read finds the end at once. */
  public Descriptor openToRead() throws IOException {
    return open(O_RDONLY);
  }

  /** Fails if there is no reader. */
  public Descriptor openToWrite() throws IOException {
    return open(O_WRONLY);
  }

  /** The pipe then has no end, and keeps what is written, whoever else comes and goes. */
  public Descriptor openBothWays() throws IOException {
    return open(O_RDWR);
  }

  private Descriptor open(int mode) throws IOException {
    int number = call("open", mode | O_NONBLOCK | Libc.O_CLOEXEC);
    Libc.call("fcntl", number, F_SETFL, 0);
    return new Descriptor(number);
  }

  private int call(String function, int argument) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int result = Libc.call(function, Libc.string(arena, RawText.of(path.toString())), argument);
      if (result < 0) {
        throw new IOException(path + ": " + Libc.describe(-result));
      }
      return result;
    }
  }
}

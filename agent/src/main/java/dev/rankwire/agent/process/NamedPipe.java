package dev.rankwire.agent.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.FileSystem;
import java.io.IOException;
import java.nio.file.Path;

/** A FIFO. Opening one never waits for its other end here, as Java's own files would. */
public record NamedPipe(Path path) {
  private static final int OWNER_ONLY = 0b110_000_000;

  public void create() throws IOException {
    check(FileSystem.mkfifo(pathBytes(), OWNER_ONLY));
  }

  /** With no writer, a read finds the end at once. */
  public Descriptor openToRead() throws IOException {
    return open(Descriptors.O_RDONLY);
  }

  /** Fails if there is no reader. */
  public Descriptor openToWrite() throws IOException {
    return open(Descriptors.O_WRONLY);
  }

  /** The pipe then has no end, and keeps what is written, whoever else comes and goes. */
  public Descriptor openBothWays() throws IOException {
    return open(Descriptors.O_RDWR);
  }

  private Descriptor open(int accessMode) throws IOException {
    int flags = accessMode | Descriptors.O_NONBLOCK | Descriptors.O_CLOEXEC;
    int number = FileSystem.open(pathBytes(), flags, 0);
    check(number);
    Descriptors.fcntl(number, Descriptors.F_SETFL, 0);
    return new Descriptor(number);
  }

  private byte[] pathBytes() {
    return path.toString().getBytes(UTF_8);
  }

  private void check(int result) throws IOException {
    if (result < 0) {
      throw new IOException(path + ": " + Errno.describe(-result));
    }
  }
}

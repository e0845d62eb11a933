package dev.rankwire.agent.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * One stream over as many connections as it takes. An archive says itself where it ends, so to this
 * stream every end is a broken connection.
 */
public final class ResumingInput extends InputStream {
  /** Makes a connection that gives the bytes from an offset on. */
  public interface Source {
    InputStream open(long offset) throws IOException;
  }

  private final Source source;
  private final Retries retries;
  private @Nullable InputStream connection;
  private long offset;

  public ResumingInput(Source source, Retries retries) {
    this.source = source;
    this.retries = retries;
  }

  @Override
  public int read() throws IOException {
    return Byte.toUnsignedInt(readNBytes(1)[0]);
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    while (true) {
      try {
        if (connection == null) {
          connection = source.open(offset);
        }
        int count = connection.read(bytes, start, length);
        if (count < 0) {
          throw new EOFException("the connection was closed");
        }
        offset += count;
        return count;
      } catch (IOException e) {
        close();
        retries.after(e, offset);
      }
    }
  }

  @Override
  public void close() {
    try (InputStream _ = connection) {
      connection = null;
    } catch (IOException e) {
      // It is broken already, or has given all that was wanted of it.
    }
  }
}

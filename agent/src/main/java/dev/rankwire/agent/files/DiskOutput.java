package dev.rankwire.agent.files;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** Tells a failure of the disk from one of the connection, and names the file. */
final class DiskOutput extends OutputStream {
  private final OutputStream file;
  private final Path path;

  DiskOutput(OutputStream file, Path path) {
    this.file = file;
    this.path = path;
  }

  @Override
  public void write(int value) throws TransferException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws TransferException {
    try {
      file.write(bytes, offset, length);
    } catch (IOException e) {
      throw TransferException.cannot("write", path, e);
    }
  }

  @Override
  public void close() throws TransferException {
    try {
      file.close();
    } catch (IOException e) {
      throw TransferException.cannot("write", path, e);
    }
  }
}

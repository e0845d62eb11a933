package dev.rankwire.agent.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A store's copy of an archive of {@code size} bytes. It gets its final name only when it is whole
 * and its checksums match. The receiver of a broken connection may still be writing when the next
 * starts, which does no harm: both write the same bytes at the same offsets.
 */
public record StoredArchive(Path folder, long size) {
  public boolean isWhole() {
    return Files.exists(whole());
  }

  /** The offset from which to send. */
  public long received() {
    return isWhole() ? size : partial().toFile().length();
  }

  /**
   * Throws unless the rest fits on the disk. To stop reading halfway would reset the connection,
   * and the sender might never hear why.
   */
  void requireRoom() throws IOException {
    long free = Files.getFileStore(folder).getUsableSpace();
    if (size - received() > free) {
      throw new TransferException(
          "its node's disk is full: the files need %d MiB more, and %d MiB are free"
              .formatted(Math.ceilDiv(size - received(), 1 << 20), free >> 20));
    }
  }

  /** Reads the bytes from {@code offset} on. If the stream ends early, those that came are kept. */
  public void receive(InputStream in, long offset) throws IOException {
    if (isWhole()) {
      return;
    }
    try (OutputStream file = openAt(offset)) {
      byte[] buffer = new byte[Archive.BUFFER_BYTES];
      for (long left = size - offset; left > 0; ) {
        int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
        if (count < 0) {
          throw new EOFException("the connection was closed");
        }
        file.write(buffer, 0, count);
        left -= count;
      }
    }
    try (InputStream copy = Files.newInputStream(partial())) {
      ArchiveReader.verify(copy);
    } catch (IOException e) {
      Files.deleteIfExists(partial());
      throw e;
    }
    Files.move(partial(), whole(), ATOMIC_MOVE);
  }

  void send(OutputStream out, long offset) throws IOException {
    try (InputStream file = Files.newInputStream(whole())) {
      file.skipNBytes(offset);
      file.transferTo(out);
    }
  }

  private OutputStream openAt(long offset) throws TransferException {
    try {
      FileChannel file = FileChannel.open(partial(), CREATE, WRITE).position(offset);
      return new DiskOutput(Channels.newOutputStream(file), partial());
    } catch (IOException e) {
      throw TransferException.cannot("write", partial(), e);
    }
  }

  private Path partial() {
    return folder.resolve("archive.partial");
  }

  private Path whole() {
    return folder.resolve("archive");
  }
}

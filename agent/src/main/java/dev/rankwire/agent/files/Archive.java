package dev.rankwire.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Files and folders as one stream. The same entries always give the same bytes, so a transfer can
 * go on from any offset, and the checksums that the first sender made reach the last receiver.
 *
 * <pre>
 * archive: MAGIC(4) entry*, of which the last has the kind END
 * entry:   kind(1) nameLength(2) name(UTF-8) size(8) content CRC-32C of kind, name, content(4)
 * </pre>
 */
public record Archive(List<Entry> entries) {
  static final int MAGIC = 0x52574631;
  static final int BUFFER_BYTES = 256 * 1024;
  static final int MAX_NAME_BYTES = 8192;

  /** What an entry is. */
  public enum Kind {
    END(0),
    FOLDER(1),
    FILE(2),
    EXECUTABLE(3),

    /** Something that could not be sent. Its name is a sentence that says what, and why. */
    SKIPPED(4);

    final int code;

    Kind(int code) {
      this.code = code;
    }
  }

  /** Where an entry's bytes come from. */
  public interface Content {
    InputStream open() throws IOException;
  }

  /** {@code name} is a relative path, and {@code origin} what the user calls it. */
  public record Entry(Kind kind, String name, long size, String origin, Content content) {
    public static Entry of(Kind kind, String name, String origin, byte[] bytes) {
      return new Entry(kind, name, bytes.length, origin, () -> new ByteArrayInputStream(bytes));
    }
  }

  /** Of the whole stream, in bytes. */
  public long size() {
    int framing = Byte.BYTES + Short.BYTES + Long.BYTES + Integer.BYTES;
    return withEnd().stream()
        .mapToLong(entry -> framing + entry.name().getBytes(UTF_8).length + entry.size())
        .reduce(Integer.BYTES, Long::sum);
  }

  /** Writes all but the first {@code offset} bytes. */
  public void writeTo(OutputStream destination, long offset) throws IOException {
    DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(new Skipping(destination, offset), BUFFER_BYTES));
    byte[] buffer = new byte[BUFFER_BYTES];
    out.writeInt(MAGIC);
    for (Entry entry : withEnd()) {
      byte[] name = entry.name().getBytes(UTF_8);
      CRC32C checksum = new CRC32C();
      checksum.update(entry.kind().code);
      checksum.update(name);
      out.writeByte(entry.kind().code);
      out.writeShort(name.length);
      out.write(name);
      out.writeLong(entry.size());
      try (InputStream content = open(entry)) {
        long left = entry.size();
        for (int count = read(entry, content, buffer, left);
            count > 0;
            count = read(entry, content, buffer, left)) {
          checksum.update(buffer, 0, count);
          out.write(buffer, 0, count);
          left -= count;
        }
      }
      out.writeInt((int) checksum.getValue());
    }
    out.flush();
  }

  private List<Entry> withEnd() {
    return Stream.concat(entries.stream(), Stream.of(Entry.of(Kind.END, "", "", new byte[0])))
        .toList();
  }

  private static InputStream open(Entry entry) throws TransferException {
    try {
      return entry.content().open();
    } catch (IOException e) {
      throw TransferException.cannot("read", entry.origin(), e);
    }
  }

  /** Returns 0 at the end, where {@code left} must be 0 too. */
  private static int read(Entry entry, InputStream content, byte[] buffer, long left)
      throws TransferException {
    int count;
    try {
      count = content.readNBytes(buffer, 0, buffer.length);
    } catch (IOException e) {
      throw TransferException.cannot("read", entry.origin(), e);
    }
    if (count != Math.min(left, buffer.length)) {
      throw new TransferException(
          entry.origin() + " changed while it was being sent. Try again when nothing writes it.");
    }
    return count;
  }

  /** What is skipped has still been read, since a file's checksum covers all of it. */
  private static final class Skipping extends OutputStream {
    private final OutputStream rest;
    private long toSkip;

    Skipping(OutputStream rest, long toSkip) {
      this.rest = rest;
      this.toSkip = toSkip;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      int skipped = (int) Math.min(toSkip, length);
      toSkip -= skipped;
      if (skipped < length) {
        rest.write(bytes, offset + skipped, length - skipped);
      }
    }

    @Override
    public void flush() throws IOException {
      rest.flush();
    }
  }
}

package dev.rankwire.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The start of one rank's file, which the buffers' bytes follow in the order of their entries.
 * Numbers are little-endian, and each check is the CRC-32C of what precedes it on its line.
 *
 * <pre>
 * prefix  magic:8  version:4  table's length:4                 check:4
 * table   id:8  ranks:4  rank:4  entries:4  entry...           check:4
 * entry   name's length:1  name  element:1  bytes:8  the data's CRC-32C:4
 * </pre>
 *
 * The prefix never changes, so that every release can tell a newer file from a corrupt one.
 *
 * @param id random, and the same in all files of one checkpoint
 */
record CheckpointHeader(long id, int ranks, int rank, List<Entry> entries) {
  /** One buffer. {@code element} is the letter of {@link #letterOf}. */
  record Entry(String name, char element, long bytes, int checksum) {
    ValueOrder order() {
      return switch (element) {
        case 'B', 'Z' -> ValueOrder.ANY;
        case FOREIGN_BYTES -> ValueOrder.FOREIGN;
        default -> ValueOrder.NATIVE;
      };
    }
  }

  // Untyped memory that may hold values of several bytes. The JVM's 'B' says nothing of an order.
  private static final char NATIVE_BYTES = 'n';
  private static final char FOREIGN_BYTES = 'x';

  static final int VERSION = 1;
  static final int PREFIX_BYTES = 20;
  static final int MAX_NAME_BYTES = 255;
  static final int MAX_ENTRIES = 65_536;

  private static final byte[] MAGIC = "RWCHKPT\n".getBytes(US_ASCII);
  private static final int CHECK_BYTES = 4;
  private static final int BARE_TABLE_BYTES = 24;
  private static final int BARE_ENTRY_BYTES = 14;
  private static final int MAX_TABLE_BYTES =
      BARE_TABLE_BYTES + MAX_ENTRIES * (BARE_ENTRY_BYTES + MAX_NAME_BYTES);

  /** The JVM's letter for the primitive type, or one of the two for untyped memory. */
  static char letterOf(Region buffer) {
    Element element = buffer.element();
    if (element == Element.BYTE && buffer.order() != ValueOrder.ANY) {
      return buffer.order() == ValueOrder.FOREIGN ? FOREIGN_BYTES : NATIVE_BYTES;
    }
    return element.newArray(0).getClass().componentType().descriptorString().charAt(0);
  }

  /** Whether a buffer with this letter may stand for one of any type. */
  static boolean isUntyped(char letter) {
    return letter == 'B' || letter == NATIVE_BYTES || letter == FOREIGN_BYTES;
  }

  /** The length of a header with these names, whatever else it holds. */
  static int bytesFor(Iterable<String> names) {
    int bytes = PREFIX_BYTES + BARE_TABLE_BYTES;
    for (String name : names) {
      bytes += BARE_ENTRY_BYTES + name.getBytes(UTF_8).length;
    }
    return bytes;
  }

  int bytes() {
    return bytesFor(entries.stream().map(Entry::name).toList());
  }

  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(bytes()).order(ByteOrder.LITTLE_ENDIAN);
    out.put(MAGIC).putInt(VERSION).putInt(out.capacity() - PREFIX_BYTES);
    out.putInt(checksum(out.array(), 0, out.position()));
    out.putLong(id).putInt(ranks).putInt(rank).putInt(entries.size());
    for (Entry entry : entries) {
      byte[] name = entry.name().getBytes(UTF_8);
      out.put((byte) name.length).put(name).put((byte) entry.element());
      out.putLong(entry.bytes()).putInt(entry.checksum());
    }
    return out.putInt(checksum(out.array(), PREFIX_BYTES, out.position())).array();
  }

  /**
   * The length of the table that follows a prefix.
   *
   * @throws MpiFailure if the file is valid but of another version, and so must not be passed over
   */
  static int tableBytes(byte[] prefix, String path) throws DamagedCheckpointException {
    if (!Arrays.equals(prefix, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new DamagedCheckpointException("is not a checkpoint's file");
    }
    ByteBuffer in = checked(prefix).position(MAGIC.length);
    int version = in.getInt();
    if (version != VERSION) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_DATAREP,
          "'%s' has version %d of the checkpoint format, and this release reads up to %d. Use the release that wrote it, or another folder."
              .formatted(path, version, VERSION));
    }
    int bytes = in.getInt();
    if (bytes < BARE_TABLE_BYTES || bytes > MAX_TABLE_BYTES) {
      throw malformed();
    }
    return bytes;
  }

  static CheckpointHeader decode(byte[] table) throws DamagedCheckpointException {
    ByteBuffer in = checked(table);
    try {
      long id = in.getLong();
      int ranks = in.getInt();
      int rank = in.getInt();
      List<Entry> entries = new ArrayList<>();
      for (int left = in.getInt(); left > 0; left--) {
        byte[] name = new byte[Byte.toUnsignedInt(in.get())];
        in.get(name);
        entries.add(new Entry(new String(name, UTF_8), (char) in.get(), in.getLong(), in.getInt()));
      }
      if (in.hasRemaining()
          || entries.stream().anyMatch(entry -> entry.bytes() < 0)
          || entries.stream().map(Entry::name).distinct().count() < entries.size()) {
        throw malformed();
      }
      return new CheckpointHeader(id, ranks, rank, List.copyOf(entries));
    } catch (BufferUnderflowException e) {
      throw malformed();
    }
  }

  private static DamagedCheckpointException malformed() {
    return new DamagedCheckpointException("has a malformed header");
  }

  /** The bytes before a check that they pass. */
  private static ByteBuffer checked(byte[] bytes) throws DamagedCheckpointException {
    int end = bytes.length - CHECK_BYTES;
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (in.getInt(end) != checksum(bytes, 0, end)) {
      throw new DamagedCheckpointException("has a header that fails its checksum");
    }
    return in.limit(end);
  }

  private static int checksum(byte[] bytes, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, to - from);
    return (int) crc.getValue();
  }
}

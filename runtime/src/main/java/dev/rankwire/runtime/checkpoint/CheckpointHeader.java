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
import org.jspecify.annotations.Nullable;

/**
 * The start of one rank's file, which the buffers' bytes follow in the order of their entries.
 * Numbers are little-endian, and each check is the CRC-32C of what precedes it on its line.
 *
 * <pre>
 * prefix  magic:8  version:4  table's length:4                 check:4
 * table   id:8  ranks:4  rank:4  entries:4  entry...           check:4
 * entry   name's length:1  name  element:1  bytes:8  the data's CRC-32C:4
 *         and in version 2:  dimensions:1  (size:8  start:8  length:8)...
 * </pre>
 *
 * The prefix never changes, so that every release can tell a newer file from a corrupt one. A file
 * with no block or shared value is written in version 1, which every release reads.
 *
 * @param id random, and the same in all files of one checkpoint
 */
record CheckpointHeader(long id, int ranks, int rank, List<Entry> entries) {
  record Prefix(int version, int tableBytes) {}

  /** The part of a global array that a file has. */
  record GlobalBlock(Box array, Box block) {}

  /**
   * One buffer.
   *
   * @param element the letter of {@link #letterOf}
   * @param global null for a buffer that is the rank's own
   */
  record Entry(String name, char element, long bytes, int checksum, @Nullable GlobalBlock global) {
    /** It has no checksum yet. */
    static Entry of(String name, RegisteredBuffer buffer, int rank) {
      Box saved = buffer.savedBy(rank);
      GlobalBlock global = buffer.isGlobal() ? new GlobalBlock(buffer.array(), saved) : null;
      return new Entry(name, letterOf(buffer.region()), saved.bytes(), 0, global);
    }

    Entry withChecksum(int ofData) {
      return new Entry(name, element, bytes, ofData, global);
    }

    int dimensions() {
      return global == null ? 0 : global.array().dimensions();
    }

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

  private static final int FIRST_VERSION = 1;
  private static final int GLOBAL_ARRAYS_VERSION = 2;

  static final int PREFIX_BYTES = 20;
  static final int MAX_NAME_BYTES = 255;
  static final int MAX_ENTRIES = 65_536;

  private static final byte[] MAGIC = "RWCHKPT\n".getBytes(US_ASCII);
  private static final int CHECK_BYTES = 4;
  private static final int BARE_TABLE_BYTES = 24;
  private static final int BARE_ENTRY_BYTES = 14;
  private static final int DIMENSION_BYTES = 3 * Long.BYTES;
  private static final int MAX_ENTRY_BYTES =
      BARE_ENTRY_BYTES + MAX_NAME_BYTES + 1 + Box.MAX_DIMENSIONS * DIMENSION_BYTES;
  private static final int MAX_TABLE_BYTES = BARE_TABLE_BYTES + MAX_ENTRIES * MAX_ENTRY_BYTES;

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

  boolean hasGlobalArrays() {
    return entries.stream().anyMatch(entry -> entry.global() != null);
  }

  int version() {
    return hasGlobalArrays() ? GLOBAL_ARRAYS_VERSION : FIRST_VERSION;
  }

  int bytes() {
    int bytes = PREFIX_BYTES + BARE_TABLE_BYTES + (hasGlobalArrays() ? entries.size() : 0);
    for (Entry entry : entries) {
      bytes += BARE_ENTRY_BYTES + entry.name().getBytes(UTF_8).length;
      bytes += entry.dimensions() * DIMENSION_BYTES;
    }
    return bytes;
  }

  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(bytes()).order(ByteOrder.LITTLE_ENDIAN);
    int version = version();
    out.put(MAGIC).putInt(version).putInt(out.capacity() - PREFIX_BYTES);
    out.putInt(checksum(out.array(), 0, out.position()));
    out.putLong(id).putInt(ranks).putInt(rank).putInt(entries.size());
    for (Entry entry : entries) {
      byte[] name = entry.name().getBytes(UTF_8);
      out.put((byte) name.length).put(name).put((byte) entry.element());
      out.putLong(entry.bytes()).putInt(entry.checksum());
      if (version == GLOBAL_ARRAYS_VERSION) {
        out.put((byte) entry.dimensions());
      }
      GlobalBlock global = entry.global();
      for (int d = 0; global != null && d < entry.dimensions(); d++) {
        out.putLong(global.array().length(d));
        out.putLong(global.block().start(d)).putLong(global.block().length(d));
      }
    }
    return out.putInt(checksum(out.array(), PREFIX_BYTES, out.position())).array();
  }

  /**
   * Reads the first {@link #PREFIX_BYTES} of a file.
   *
   * @throws MpiFailure if the file is valid but of another version, and so must not be passed over
   */
  static Prefix prefix(byte[] prefix, String path) throws DamagedCheckpointException {
    if (!Arrays.equals(prefix, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new DamagedCheckpointException("is not a checkpoint's file");
    }
    ByteBuffer in = checked(prefix).position(MAGIC.length);
    int version = in.getInt();
    if (version < FIRST_VERSION || version > GLOBAL_ARRAYS_VERSION) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_DATAREP,
          "'%s' has version %d of the checkpoint format, and this release reads up to %d. Use the release that wrote it, or another folder."
              .formatted(path, version, GLOBAL_ARRAYS_VERSION));
    }
    int bytes = in.getInt();
    if (bytes < BARE_TABLE_BYTES || bytes > MAX_TABLE_BYTES) {
      throw malformed();
    }
    return new Prefix(version, bytes);
  }

  static CheckpointHeader decode(int version, byte[] table) throws DamagedCheckpointException {
    ByteBuffer in = checked(table);
    try {
      long id = in.getLong();
      int ranks = in.getInt();
      int rank = in.getInt();
      List<Entry> entries = new ArrayList<>();
      for (int left = in.getInt(); left > 0; left--) {
        byte[] name = new byte[Byte.toUnsignedInt(in.get())];
        in.get(name);
        char element = (char) in.get();
        long bytes = in.getLong();
        int checksum = in.getInt();
        GlobalBlock global = version == FIRST_VERSION ? null : decodeBlock(in, bytes);
        entries.add(new Entry(new String(name, UTF_8), element, bytes, checksum, global));
      }
      CheckpointHeader header = new CheckpointHeader(id, ranks, rank, List.copyOf(entries));
      if (in.hasRemaining()
          || ranks < 1
          || header.version() != version
          || entries.stream().anyMatch(entry -> entry.bytes() < 0)
          || entries.stream().map(Entry::name).distinct().count() < entries.size()) {
        throw malformed();
      }
      return header;
    } catch (BufferUnderflowException | ArithmeticException e) {
      throw malformed();
    }
  }

  private static @Nullable GlobalBlock decodeBlock(ByteBuffer in, long bytes)
      throws DamagedCheckpointException {
    int dimensions = Byte.toUnsignedInt(in.get());
    if (dimensions == 0) {
      return null;
    }
    long[] sizes = new long[dimensions];
    long[] starts = new long[dimensions];
    long[] lengths = new long[dimensions];
    for (int d = 0; d < dimensions; d++) {
      sizes[d] = in.getLong();
      starts[d] = in.getLong();
      lengths[d] = in.getLong();
    }
    GlobalBlock global = new GlobalBlock(Box.whole(sizes), new Box(starts, lengths));
    if (!global.array().holds(global.block()) || global.block().bytes() != bytes) {
      throw malformed();
    }
    return global;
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

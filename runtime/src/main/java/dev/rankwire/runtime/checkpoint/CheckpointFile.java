package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.FileHandle;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** One rank's file of one checkpoint, while it is open. {@link CheckpointHeader} has the layout. */
final class CheckpointFile implements AutoCloseable {
  /** A block whose bytes lie in a file from {@code position}. */
  record SavedBlock(long position, Box block, int checksum) {}

  /** Told that the chunk holds these bytes of a block. */
  private interface Packed {
    void accept(long offset, long length);
  }

  /** Data passes through this much memory, so that a checksum covers the very bytes of the file. */
  private static final int CHUNK_BYTES = 1 << 20;

  private final String path;
  private final FileHandle file;
  private final Arena arena = Arena.ofConfined();
  private final MemorySegment chunk = arena.allocate(CHUNK_BYTES);

  private CheckpointFile(String path, FileHandle file) {
    this.path = path;
    this.file = file;
  }

  static Path pathOf(Path checkpoint, int rank) {
    return checkpoint.resolve("rank-" + rank);
  }

  static CheckpointFile create(Path checkpoint, int rank) {
    String path = pathOf(checkpoint, rank).toString();
    return new CheckpointFile(path, FileHandle.toWriteNew(path));
  }

  static CheckpointFile open(Path checkpoint, int rank) throws DamagedCheckpointException {
    String path = pathOf(checkpoint, rank).toString();
    try {
      return new CheckpointFile(path, FileHandle.toRead(path));
    } catch (MpiFailure e) {
      if (e.errorClass() == ErrorClass.NO_SUCH_FILE || e.errorClass() == ErrorClass.BAD_FILE) {
        throw new DamagedCheckpointException("is missing");
      }
      throw e;
    }
  }

  /** The checksum that a file would have for the buffer's block. */
  static int checksumOf(RegisteredBuffer buffer) {
    try (Arena scratch = Arena.ofConfined()) {
      MemorySegment chunk = scratch.allocate(Math.min(CHUNK_BYTES, buffer.block().bytes()));
      return pack(buffer, buffer.block(), chunk, (_, _) -> {});
    }
  }

  /** Returns once the file is on the storage device. */
  void write(long id, int ranks, int rank, Map<String, RegisteredBuffer> buffers) {
    List<CheckpointHeader.Entry> entries = new ArrayList<>();
    buffers.forEach((name, buffer) -> entries.add(CheckpointHeader.Entry.of(name, buffer, rank)));
    long position = new CheckpointHeader(id, ranks, rank, entries).bytes();
    int index = 0;
    for (RegisteredBuffer buffer : buffers.values()) {
      CheckpointHeader.Entry entry = entries.get(index);
      entries.set(index++, entry.withChecksum(put(position, buffer, rank)));
      position += entry.bytes();
    }
    byte[] header = new CheckpointHeader(id, ranks, rank, entries).encode();
    int _ = put(0, RegisteredBuffer.local(Region.of(header)), rank);
    file.sync();
  }

  CheckpointHeader readHeader() throws DamagedCheckpointException {
    CheckpointHeader.Prefix prefix =
        CheckpointHeader.prefix(bytesAt(0, CheckpointHeader.PREFIX_BYTES), path);
    return CheckpointHeader.decode(
        prefix.version(), bytesAt(CheckpointHeader.PREFIX_BYTES, prefix.tableBytes()));
  }

  void checkData(CheckpointHeader header) throws DamagedCheckpointException {
    long position = header.bytes();
    for (CheckpointHeader.Entry entry : header.entries()) {
      CRC32C crc = new CRC32C();
      for (long done = 0; done < entry.bytes(); done += CHUNK_BYTES) {
        fill(position + done, Math.min(CHUNK_BYTES, entry.bytes() - done), crc);
      }
      if ((int) crc.getValue() != entry.checksum()) {
        throw failsChecksum(entry.name());
      }
      position += entry.bytes();
    }
    if (file.size() != position) {
      throw new DamagedCheckpointException("is longer than its header says");
    }
  }

  /** Copies what the saved block has of the buffer's. If that is all of it, it is checked again. */
  void read(String name, SavedBlock saved, RegisteredBuffer buffer)
      throws DamagedCheckpointException {
    int checksum = get(saved.position(), saved.block(), buffer);
    if (saved.block().intersection(buffer.block()).equals(saved.block())
        && checksum != saved.checksum()) {
      throw failsChecksum(name);
    }
  }

  @Override
  public void close() {
    arena.close();
    file.close();
  }

  /** Returns the checksum. */
  private int put(long position, RegisteredBuffer buffer, int rank) {
    return pack(
        buffer,
        buffer.savedBy(rank),
        chunk,
        (offset, length) -> file.write(position + offset, chunk.address(), length));
  }

  /** Passes a block of the buffer through the chunk, and returns its checksum. */
  private static int pack(RegisteredBuffer buffer, Box block, MemorySegment chunk, Packed packed) {
    CRC32C crc = new CRC32C();
    for (BlockRuns runs = new BlockRuns(block, buffer); runs.hasNext(); ) {
      long offset = runs.next();
      long length = Math.min(CHUNK_BYTES, runs.span());
      runs.copy(chunk.address(), length, buffer.region()::read);
      crc.update(chunk.asSlice(0, length).asByteBuffer());
      packed.accept(offset, length);
    }
    return (int) crc.getValue();
  }

  /** Returns the checksum of what it read. Short runs share a read, with what lies between them. */
  private int get(long position, Box saved, RegisteredBuffer buffer)
      throws DamagedCheckpointException {
    CRC32C crc = new CRC32C();
    for (BlockRuns runs = new BlockRuns(saved, buffer); runs.hasNext(); ) {
      long length = Math.min(CHUNK_BYTES, runs.span());
      fill(position + runs.next(), length, crc);
      runs.copy(chunk.address(), length, buffer.region()::write);
    }
    return (int) crc.getValue();
  }

  private void fill(long position, long length, CRC32C crc) throws DamagedCheckpointException {
    if (file.read(position, chunk.address(), length) < length) {
      throw new DamagedCheckpointException("is cut short");
    }
    crc.update(chunk.asSlice(0, length).asByteBuffer());
  }

  private byte[] bytesAt(long position, int length) throws DamagedCheckpointException {
    byte[] bytes = new byte[length];
    int _ = get(position, Box.whole(length), RegisteredBuffer.local(Region.of(bytes)));
    return bytes;
  }

  private static DamagedCheckpointException failsChecksum(String name) {
    return new DamagedCheckpointException("has data for \"" + name + "\" that fails its checksum");
  }
}

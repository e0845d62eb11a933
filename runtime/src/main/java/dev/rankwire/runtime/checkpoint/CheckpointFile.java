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
import org.jspecify.annotations.Nullable;

/** One rank's file of one checkpoint, while it is open. {@link CheckpointHeader} has the layout. */
final class CheckpointFile implements AutoCloseable {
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

  /** Returns once the file is on the storage device. */
  void write(long id, int ranks, int rank, Map<String, Region> buffers) {
    List<CheckpointHeader.Entry> entries = new ArrayList<>();
    long position = CheckpointHeader.bytesFor(buffers.keySet());
    for (Map.Entry<String, Region> buffer : buffers.entrySet()) {
      Region data = buffer.getValue();
      char element = CheckpointHeader.letterOf(data);
      entries.add(
          new CheckpointHeader.Entry(buffer.getKey(), element, data.size(), put(position, data)));
      position += data.size();
    }
    int _ = put(0, Region.of(new CheckpointHeader(id, ranks, rank, entries).encode()));
    file.sync();
  }

  CheckpointHeader readHeader() throws DamagedCheckpointException {
    int tableBytes = CheckpointHeader.tableBytes(bytesAt(0, CheckpointHeader.PREFIX_BYTES), path);
    return CheckpointHeader.decode(bytesAt(CheckpointHeader.PREFIX_BYTES, tableBytes));
  }

  /** Checks all the data, and copies that of each entry which has a buffer of its name and size. */
  void readData(CheckpointHeader header, Map<String, Region> buffers)
      throws DamagedCheckpointException {
    long position = header.bytes();
    for (CheckpointHeader.Entry entry : header.entries()) {
      if (get(position, entry.bytes(), buffers.get(entry.name())) != entry.checksum()) {
        throw new DamagedCheckpointException(
            "has data for \"" + entry.name() + "\" that fails its checksum");
      }
      position += entry.bytes();
    }
    if (file.size() != position) {
      throw new DamagedCheckpointException("is longer than its header says");
    }
  }

  @Override
  public void close() {
    arena.close();
    file.close();
  }

  /** Returns the checksum. */
  private int put(long position, Region data) {
    CRC32C crc = new CRC32C();
    for (long done = 0; done < data.size(); done += CHUNK_BYTES) {
      long length = Math.min(CHUNK_BYTES, data.size() - done);
      data.read(done, chunk.address(), length);
      crc.update(chunk.asSlice(0, length).asByteBuffer());
      file.write(position + done, chunk.address(), length);
    }
    return (int) crc.getValue();
  }

  /** Returns the checksum. */
  private int get(long position, long bytes, @Nullable Region target)
      throws DamagedCheckpointException {
    CRC32C crc = new CRC32C();
    for (long done = 0; done < bytes; done += CHUNK_BYTES) {
      long length = Math.min(CHUNK_BYTES, bytes - done);
      if (file.read(position + done, chunk.address(), length) < length) {
        throw new DamagedCheckpointException("is cut short");
      }
      crc.update(chunk.asSlice(0, length).asByteBuffer());
      if (target != null) {
        target.write(done, chunk.address(), length);
      }
    }
    return (int) crc.getValue();
  }

  private byte[] bytesAt(long position, int length) throws DamagedCheckpointException {
    byte[] bytes = new byte[length];
    int _ = get(position, length, Region.of(bytes));
    return bytes;
  }
}

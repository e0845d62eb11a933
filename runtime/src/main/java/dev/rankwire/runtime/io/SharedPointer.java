package dev.rankwire.runtime.io;

import dev.rankwire.os.Descriptors;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/**
 * The offset that all ranks of a file share.
 *
 * <p>Collective calls set it, and each starts an <em>epoch</em>. Within an epoch it only grows, so
 * its value at the end is the furthest that any rank has moved it, and collective calls need only
 * messages. A rank that moves it alone locks a side file, which holds the epoch and the offset.
 */
final class SharedPointer {
  private static final int RECORD_BYTES = 2 * Long.BYTES;

  private final String path;
  private @Nullable FileHandle sideFile;

  /** From 1, so that an empty side file belongs to no epoch. */
  private long epoch = 1;

  private long lastSeen;

  SharedPointer(String path, long offset) {
    this.path = path;
    lastSeen = offset;
  }

  /** The greatest of these over all ranks is the pointer, once all are in a collective call. */
  long lastSeen() {
    return lastSeen;
  }

  /** Every rank must do so in the same collective call. */
  void set(long offset) {
    epoch++;
    lastSeen = offset;
  }

  long get() {
    return sideFile == null && !FileHandle.exists(path) ? lastSeen : getAndAdd(0);
  }

  long getAndAdd(long etypes) {
    FileHandle file = open();
    return file.locked(true, 0, RECORD_BYTES, () -> update(file, etypes));
  }

  /** Only once no rank will use the pointer again. */
  void discard() {
    if (sideFile != null) {
      sideFile.close();
      sideFile = null;
      FileHandle.deleteIfPresent(path);
    }
  }

  private long update(FileHandle file, long etypes) {
    try (Arena arena = Arena.ofConfined()) {
      long record = arena.allocate(RECORD_BYTES, Long.BYTES).address();
      file.readPadded(0, record, RECORD_BYTES);
      long offset =
          NativeMemory.getLong(record) == epoch
              ? NativeMemory.getLong(record + Long.BYTES)
              : lastSeen;
      if (etypes > 0) {
        NativeMemory.putLong(record, epoch);
        NativeMemory.putLong(record + Long.BYTES, offset + etypes);
        file.write(0, record, RECORD_BYTES);
      }
      lastSeen = offset + etypes;
      return offset;
    }
  }

  private FileHandle open() {
    if (sideFile == null) {
      try {
        sideFile = new FileHandle(path, Descriptors.O_RDWR | Descriptors.O_CREAT);
      } catch (MpiFailure e) {
        throw new MpiFailure(
            e.errorClass(),
            "%s. The shared pointer is kept there: open the file with the hint %s, naming a folder that all ranks share and can write"
                .formatted(e.getMessage(), OpenFile.POINTER_FOLDER),
            e);
      }
    }
    return sideFile;
  }
}

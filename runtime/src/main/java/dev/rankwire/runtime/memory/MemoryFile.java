package dev.rankwire.runtime.memory;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Shared memory with no name in any file system. It vanishes with its last user, however that ends,
 * and the size of {@code /dev/shm} does not limit it. Others open it through {@code /proc}, which
 * the kernel allows only to the same user.
 */
public final class MemoryFile implements AutoCloseable {
  private final int descriptor;

  public MemoryFile() throws IOException {
    descriptor = Memory.memfdCreate("rankwire");
    if (descriptor < 0) {
      throw new IOException("memfd_create failed: " + Errno.describe(-descriptor));
    }
  }

  public int descriptor() {
    return descriptor;
  }

  /** Maps a process's memory file, which grows to {@code bytes} if it is this process's own. */
  public static long map(long pid, int descriptor, long bytes, boolean own, Arena arena)
      throws IOException {
    Path path = Path.of("/proc", Long.toString(pid), "fd", Integer.toString(descriptor));
    // A channel refuses to work for a thread that has been interrupted.
    boolean interrupted = Thread.interrupted();
    try (FileChannel file =
        FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      if (!own && file.size() != bytes) {
        throw new IOException(path + " is not the shared memory of a rank of this version");
      }
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena).address();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() {
    Descriptors.close(descriptor);
  }
}

package dev.rankwire.runtime.transport.shm;

import dev.rankwire.os.ProcessVm;
import dev.rankwire.os.Processes;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Reads and writes another process's memory in one copy, where the kernel's ptrace rules allow it.
 */
final class CrossMemoryAttach {
  /** For targets that the kernel cannot write. It stays in the second-level cache. */
  private static final int STAGING_BYTES = 128 * 1024;

  private final ProcessVm kernel;
  private final long staging;
  private final LongSupplier launcherPid;
  private boolean admitted;

  CrossMemoryAttach(LongSupplier launcherPid, Arena arena) {
    this.launcherPid = launcherPid;
    kernel = new ProcessVm(arena);
    staging = arena.allocate(STAGING_BYTES, InboxLayout.LINE).address();
  }

  /**
   * Must come before a peer is told of an address here. Under Yama's {@code ptrace_scope=1} only
   * ancestors may reach a process, unless it names one other whose descendants may too. The
   * launcher is the nearest that has all of the pod's ranks among them.
   */
  void admitPeers() {
    if (!admitted) {
      admitted = true;
      long launcher = launcherPid.getAsLong();
      if (launcher > 0) {
        // If it fails, either there is no Yama or the peers' reads are refused, and counted.
        Processes.setPtracer(launcher);
      }
    }
  }

  /** Returns false if the kernel refuses. The target may then be filled again from its start. */
  boolean read(long pid, long from, Region target) {
    if (target.address() != 0) {
      return read(pid, from, target.address(), target.size());
    }
    for (long done = 0; done < target.size(); done += STAGING_BYTES) {
      long piece = Math.min(STAGING_BYTES, target.size() - done);
      if (!read(pid, from + done, staging, piece)) {
        Sink sink = target.sink();
        if (sink != null) {
          sink.ignoreFirst(done);
        }
        return false;
      }
      target.write(done, staging, piece);
    }
    return true;
  }

  boolean read(long pid, long from, long to, long length) {
    return kernel.read(pid, from, to, length);
  }

  boolean write(long pid, long from, long to, long length) {
    return kernel.write(pid, from, to, length);
  }

  /** Whether the process has ended, given an address that it keeps mapped while it lives. */
  boolean isGone(long pid, long address) {
    return !read(pid, address, staging, 1) && !anyThreadHasMemory(pid);
  }

  /** A killed process's first thread can end while another is still inside a write to this one. */
  private static boolean anyThreadHasMemory(long pid) {
    Path folder = Path.of("/proc", Long.toString(pid), "task");
    try (Stream<Path> threads = Files.list(folder)) {
      return threads.anyMatch(thread -> Files.exists(thread.resolve("exe")));
    } catch (IOException | UncheckedIOException e) {
      return Files.exists(folder);
    }
  }
}

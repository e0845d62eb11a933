package dev.rankwire.runtime.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Reads and writes another process's memory in one copy, where the kernel's ptrace rules allow it.
 */
final class CrossMemoryAttach {
  /** The kernel moves less than 2 GiB in one call. */
  private static final long MAX_CALL_BYTES = 1L << 30;

  /** For targets that the kernel cannot write. It stays in the second-level cache. */
  private static final int STAGING_BYTES = 128 * 1024;

  private static final int IOVEC_BYTES = 16;

  /** Linked on first use, so that a job with no long message does not pay for it. */
  private static final class Native {
    @SuppressWarnings("restricted")
    static final MethodHandle CALL =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    static final MemorySegment READ =
        Linker.nativeLinker().defaultLookup().findOrThrow("process_vm_readv");
    static final MemorySegment WRITE =
        Linker.nativeLinker().defaultLookup().findOrThrow("process_vm_writev");
  }

  private final long local;
  private final long remote;
  private final long staging;

  CrossMemoryAttach(Arena arena) {
    local = arena.allocate(2 * IOVEC_BYTES, Long.BYTES).address();
    remote = local + IOVEC_BYTES;
    staging = arena.allocate(STAGING_BYTES, InboxLayout.LINE).address();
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
    return move(Native.READ, pid, to, from, length);
  }

  boolean write(long pid, long from, long to, long length) {
    return move(Native.WRITE, pid, from, to, length);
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

  private boolean move(MemorySegment function, long pid, long here, long there, long length) {
    for (long done = 0; done < length; ) {
      long piece = Math.min(MAX_CALL_BYTES, length - done);
      NativeMemory.putLong(local, here + done);
      NativeMemory.putLong(local + Long.BYTES, piece);
      NativeMemory.putLong(remote, there + done);
      NativeMemory.putLong(remote + Long.BYTES, piece);
      long count = call(function, pid);
      if (count <= 0) {
        return false;
      }
      done += count;
    }
    return true;
  }

  private long call(MemorySegment function, long pid) {
    try {
      return (long) Native.CALL.invokeExact(function, pid, local, 1L, remote, 1L, 0L);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call process_vm_readv or process_vm_writev", e);
    }
  }
}

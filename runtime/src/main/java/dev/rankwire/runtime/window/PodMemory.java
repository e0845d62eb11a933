package dev.rankwire.runtime.window;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.Region;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The segments of an allocated window that one pod's ranks all map, in one memory file.
 *
 * <pre>a control block for each rank | padding to a page | segment | segment | ...</pre>
 */
final class PodMemory implements AutoCloseable {
  private static final long PAGE_BYTES = 4096;

  private final Arena arena = Arena.ofShared();
  private final List<Target> podTargets;
  private final long[] starts;
  private final long bytes;
  private final boolean noncontiguous;
  private @Nullable MemoryFile file;
  private long address;

  /**
   * With {@code noncontiguous}, each segment starts on a page, and otherwise where the last one
   * ends.
   */
  PodMemory(List<Target> podTargets, boolean noncontiguous) {
    this.podTargets = podTargets;
    this.noncontiguous = noncontiguous;
    starts = new long[podTargets.size()];
    long end = (long) podTargets.size() * ControlBlock.BYTES;
    for (int i = 0; i < starts.length; i++) {
      starts[i] = noncontiguous || i == 0 ? Math.ceilDiv(end, PAGE_BYTES) * PAGE_BYTES : end;
      end = starts[i] + podTargets.get(i).bytes;
    }
    bytes = end;
  }

  /** The member that calls {@link #create}. The others call {@link #join}. */
  int creator() {
    return podTargets.getFirst().member;
  }

  /** Returns the process and descriptor by which others find the file. */
  long[] create() {
    long process = ProcessHandle.current().pid();
    try {
      file = new MemoryFile();
      useMapping(MemoryFile.map(process, file.descriptor(), bytes, true, arena));
      return new long[] {process, file.descriptor()};
    } catch (IOException e) {
      throw new MpiFailure(
          ErrorClass.NO_MEM,
          "cannot allocate " + bytes + " bytes for the pod's window: " + OpenFileLimit.explain(e),
          e);
    }
  }

  void join(long[] where) {
    try {
      useMapping(MemoryFile.map(where[0], (int) where[1], bytes, false, arena));
    } catch (IOException e) {
      throw new MpiFailure(
          ErrorClass.RMA_SHARED,
          "cannot map the pod's window: %s. %s"
              .formatted(
                  e,
                  OpenFileLimit.adviceOr(
                      "A pod's ranks must run as one user, in one PID namespace.")),
          e);
    }
  }

  /** Once every rank has joined. The memory lasts as long as any of them maps it. */
  void closeFile() {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  /**
   * A mapped window segment, as a {@link MemorySegment} that cannot be used once the window is
   * freed.
   */
  @SuppressWarnings("restricted")
  MemorySegment segmentOf(Target podTarget) {
    if (noncontiguous && podTarget.bytes == 0) {
      // Its page would be the next member's. C programs test for NULL.
      return MemorySegment.NULL;
    }
    return MemorySegment.ofAddress(address + starts[podTargets.indexOf(podTarget)])
        .reinterpret(podTarget.bytes, arena, null);
  }

  @Override
  public void close() {
    closeFile();
    try {
      arena.close();
    } catch (IllegalStateException held) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "the window's memory stays allocated, because an operation or another window still uses it;"
              + " complete or free that first",
          held);
    }
  }

  private void useMapping(long mapping) {
    address = mapping;
    for (int i = 0; i < starts.length; i++) {
      Target podTarget = podTargets.get(i);
      podTarget.control = new ControlBlock(address + (long) i * ControlBlock.BYTES);
      podTarget.memory = new Region().wrapNative(address + starts[i], podTarget.bytes);
    }
  }
}

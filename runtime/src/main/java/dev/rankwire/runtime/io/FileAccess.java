package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.Runs;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;

/** One rank's read or write: a range of its view's stream, and the bytes for that range. */
final class FileAccess implements AutoCloseable {
  private static final long STEP_BYTES = 1 << 20;

  /** For data that the kernel cannot reach. A step stays in the second-level cache. */
  private static final long STAGED_STEP_BYTES = 1 << 18;

  /**
   * Data sieving, one read that includes the holes, is used while it reads at most this many bytes
   * for each wanted byte.
   */
  private static final long SIEVE_FACTOR = 8;

  private final FileHandle file;
  private final ViewMap view;
  private final MemoryItems items;
  private final long start;
  private final Scratch converted = new Scratch();
  private final Region data;
  private long length;

  FileAccess(FileHandle file, ViewMap view, long offset, MemoryItems items) {
    this.file = file;
    this.view = view;
    this.items = items;
    length = items.storedBytes();
    start = view.indexOf(offset, length);
    data =
        items.conversion() == null
            ? items.memory()
            : new Region().wrapNative(converted.reserve(length), length);
  }

  /** Readies the bytes of a write. */
  void prepare() {
    if (items.writing() && items.conversion() != null) {
      items.conversion().run(items.memory(), data.address(), length, true);
    }
  }

  /** Delivers the bytes of a read, and returns the bytes of the program's buffer that moved. */
  long finish() {
    if (items.conversion() == null) {
      return length;
    }
    return items.writing()
        ? items.memory().size()
        : items.conversion().run(items.memory(), data.address(), length, false);
  }

  /** Shortens a read to what comes before the first byte that the file lacks. */
  void stopAtEndOfFile() {
    if (items.writing() || length == 0) {
      return;
    }
    long size = file.size();
    if (!view.isAscending()) {
      long[] present = {0};
      long wanted = length;
      forEachRun(
          0,
          wanted,
          (position, done, bytes) -> {
            if (present[0] == done) {
              present[0] += Math.clamp(size - position, 0, bytes);
            }
          });
      length = present[0];
    } else if (endPosition() > size) {
      length = countBefore(size, 0);
    }
  }

  /** Moves the data with no help from other ranks. */
  void transfer(boolean atomic) {
    if (length == 0) {
      return;
    } else if (!atomic) {
      transferUnlocked();
      return;
    }
    long from = view.isAscending() ? positionOf(0) : 0;
    long span = view.isAscending() ? endPosition() - from : 0;
    file.locked(items.writing(), from, span, this::transferUnlocked);
  }

  boolean isWriting() {
    return items.writing();
  }

  boolean isAscending() {
    return view.isAscending();
  }

  long length() {
    return length;
  }

  /** The position of the byte after the first {@code done}. */
  long positionOf(long done) {
    return view.positionOf(start + done);
  }

  long endPosition() {
    return positionOf(length - 1) + 1;
  }

  /** How many of the bytes lie before a position, given that {@code known} of them do. */
  long countBefore(long position, long known) {
    return view.indexAt(position, start + known, start + length) - start;
  }

  void visit(long done, long bytes, Runs.Visitor visitor) {
    view.visit(start + done, bytes, visitor);
  }

  Region slice(long done, long bytes) {
    return new Region().set(data).slice(done, bytes);
  }

  @Override
  public void close() {
    converted.close();
  }

  private long transferUnlocked() {
    stopAtEndOfFile();
    try (Scratch staging = new Scratch();
        Scratch sieve = new Scratch()) {
      boolean staged = data.address() == 0;
      long step = staged ? STAGED_STEP_BYTES : STEP_BYTES;
      for (long done = 0; done < length; done += step) {
        long bytes = Math.min(step, length - done);
        long address = staged ? staging.reserve(bytes) : data.address() + done;
        if (items.writing()) {
          data.read(done, address, staged ? bytes : 0);
          forEachRun(done, bytes, (position, at, run) -> file.write(position, address + at, run));
        } else {
          readStep(done, bytes, address, sieve);
          data.write(done, address, staged ? bytes : 0);
        }
      }
    }
    return length;
  }

  private void readStep(long done, long bytes, long address, Scratch sieve) {
    long first = positionOf(done);
    long span = positionOf(done + bytes - 1) + 1 - first;
    if (view.isAscending() && span > bytes && span <= SIEVE_FACTOR * bytes) {
      long whole = sieve.reserve(span);
      file.readPadded(first, whole, span);
      forEachRun(
          done,
          bytes,
          (position, at, run) -> NativeMemory.copy(whole + position - first, address + at, run));
    } else {
      forEachRun(done, bytes, (position, at, run) -> file.readPadded(position, address + at, run));
    }
  }

  private interface RunAction {
    /** {@code at} counts the bytes of the runs before this one. */
    void accept(long position, long at, long bytes);
  }

  private void forEachRun(long done, long bytes, RunAction action) {
    long[] at = {0};
    visit(
        done,
        bytes,
        (first, run, stride, count) -> {
          for (long i = 0; i < count; i++, at[0] += run) {
            action.accept(first + i * stride, at[0], run);
          }
        });
  }
}

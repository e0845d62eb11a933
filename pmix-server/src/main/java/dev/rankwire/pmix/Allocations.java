package dev.rankwire.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;

/** Blocks of native memory that are freed together. */
final class Allocations implements AutoCloseable {
  private final Library library;
  private final List<Long> blocks = new ArrayList<>();

  Allocations(Library library) {
    this.library = library;
  }

  Library library() {
    return library;
  }

  /** Filled with zeros. */
  long allocate(long bytes) {
    long address = library.functions().calloc(1, Math.max(1, bytes));
    if (address == 0) {
      throw new OutOfMemoryError("cannot allocate " + bytes + " bytes");
    }
    return adopt(address);
  }

  /** Takes charge of a block that the library has allocated. */
  long adopt(long address) {
    blocks.add(address);
    return address;
  }

  /** Leaves a block to the library. */
  void disown(long address) {
    blocks.remove((Long) address);
  }

  /** With a zero byte after it. */
  long copyOf(String text) {
    return write(allocate(text.length() + 1L), text);
  }

  long write(long address, String text) {
    library.at(address).put(0, text.getBytes(ISO_8859_1), 0, text.length());
    return address;
  }

  @Override
  public void close() {
    blocks.forEach(library.functions()::free);
    blocks.clear();
  }
}

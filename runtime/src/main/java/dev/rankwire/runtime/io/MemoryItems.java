package dev.rankwire.runtime.io;

import dev.rankwire.runtime.memory.Region;
import org.jspecify.annotations.Nullable;

/** The memory side of a read or write. There is no conversion in the native representation. */
public record MemoryItems(boolean writing, Region memory, @Nullable Conversion conversion) {
  long storedBytes() {
    return conversion == null ? memory.size() : conversion.storedBytes();
  }
}

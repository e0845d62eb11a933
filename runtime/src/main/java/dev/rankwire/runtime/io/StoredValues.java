package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.BasicType;
import java.util.List;

/** The basic values of some items in order, with their sizes in memory and in a file. */
public sealed interface StoredValues {
  long storedBytes();

  /** So many values of one kind. The sizes are those of one. */
  record Run(BasicType basic, long count, int memorySize, int storedSize) implements StoredValues {
    @Override
    public long storedBytes() {
      return Math.multiplyExact(count, storedSize);
    }
  }

  /** The parts one after another, so many times over. */
  record Group(long count, List<StoredValues> parts) implements StoredValues {
    @Override
    public long storedBytes() {
      return Math.multiplyExact(
          count, parts.stream().mapToLong(StoredValues::storedBytes).reduce(0, Math::addExact));
    }
  }

  default StoredValues times(long factor) {
    return switch (this) {
      case Run run ->
          new Run(run.basic(), run.count() * factor, run.memorySize(), run.storedSize());
      case Group group -> new Group(group.count() * factor, group.parts());
    };
  }
}

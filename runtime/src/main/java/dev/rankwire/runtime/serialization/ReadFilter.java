package dev.rankwire.runtime.serialization;

import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import org.jspecify.annotations.Nullable;

/**
 * The runtime's limits, and behind them the JVM's deserialization filter. That is shown the
 * program's classes and arrays, and not what stands for them in the stream.
 */
final class ReadFilter implements ObjectInputFilter {
  private record Question(
      @Nullable Class<?> serialClass,
      long arrayLength,
      long depth,
      long references,
      long streamBytes)
      implements FilterInfo {}

  private final @Nullable ObjectInputFilter jvms;
  private final long size;
  private final long maxBytes;
  private final long maxDepth;
  private final UnfinishedRecords records;

  /** The JDK's own exception does not say what was refused. */
  private @Nullable String refusal;

  ReadFilter(@Nullable ObjectInputFilter jvms, PackedObject packed, long maxBytes, long maxDepth) {
    this.jvms = jvms;
    size = packed.size();
    records = new UnfinishedRecords(packed.stream());
    this.maxBytes = maxBytes;
    this.maxDepth = maxDepth;
  }

  @Override
  public Status checkInput(FilterInfo info) {
    Class<?> type = info.serialClass();
    boolean standsIn = type == RecordForm.class || ArrayIndexes.isPrimitiveArray(type);
    Class<?> unfinished = type == null ? records.referredToAt(info.streamBytes()) : null;
    if (unfinished != null) {
      return refuse(
          "a part of the record "
              + unfinished.getName()
              + " refers back to it, and a record is made only after its parts. Make it a class");
    } else if (info.depth() > maxDepth) {
      return refuse(
          "it is nested deeper than RANKWIRE_OBJECT_MAX_DEPTH, which is "
              + maxDepth
              + ". Use a collection in place of a chain of references, or raise the limit");
    } else if (info.arrayLength() > maxBytes) {
      return refuse(
          "it has an array of %d elements, which is more than RANKWIRE_OBJECT_MAX_BYTES allows"
              .formatted(info.arrayLength()));
    }
    return standsIn
        ? ask(null, -1, info.depth(), info.references())
        : ask(type, info.arrayLength(), info.depth(), info.references());
  }

  UnfinishedRecords records() {
    return records;
  }

  void checkArrays(ArrayChain arrays) throws InvalidObjectException {
    for (int i = 0; jvms != null && i < arrays.count(); i++) {
      Status _ = ask(arrays.elementOf(i).newArray(0).getClass(), arrays.lengthOf(i), 1, i + 1L);
      throwRefusal();
    }
  }

  /** The stream would ask only once the array of rows had been allocated. */
  void checkRows(Class<?> type, long rows) throws InvalidObjectException {
    Status _ = checkInput(new Question(type, rows, 1, 1, size));
    throwRefusal();
  }

  void throwRefusal() throws InvalidObjectException {
    if (refusal != null) {
      throw new InvalidObjectException(refusal);
    }
  }

  private Status ask(@Nullable Class<?> type, long arrayLength, long depth, long references) {
    if (jvms == null) {
      return Status.UNDECIDED;
    }
    Status status = jvms.checkInput(new Question(type, arrayLength, depth, references, size));
    if (status != null && status != Status.REJECTED) {
      return status;
    }
    return refuse(
        "the JVM's deserialization filter (jdk.serialFilter) rejects "
            + (type == null ? "its size or depth" : type.getTypeName()));
  }

  private Status refuse(String reason) {
    refusal = reason;
    return Status.REJECTED;
  }
}

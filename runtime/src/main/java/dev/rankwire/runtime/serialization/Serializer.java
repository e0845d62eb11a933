package dev.rankwire.runtime.serialization;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads objects within one rank's limits. Whatever goes wrong, in the program's own code
 * too, is an {@link MpiFailure} that names the rank and the class, and reads the same on any rank.
 */
public final class Serializer {
  private static final String NOT_THE_PROGRAMS =
      "(java|jdk|sun)\\..*|.*\\.(ObjectReader|ObjectWriter|RecordForm|ReadFilter|ArrayChain|ArrayIndexes)";

  private final Registry registry;
  private final int rank;

  /** {@code rank} is this process's, in the communicator of the call. */
  public Serializer(Registry registry, int rank) {
    this.registry = registry;
    this.rank = rank;
  }

  public static String nameOf(@Nullable Object value) {
    return value == null ? "null" : value.getClass().getTypeName();
  }

  /** The result reads the object's primitive arrays where they are. */
  public PackedObject write(@Nullable Object value) {
    try {
      return ObjectWriter.pack(value, nameOf(value), maxBytes());
    } catch (Throwable e) {
      throw failure("send a " + nameOf(value), e);
    }
  }

  /** As {@link #write}, with a copy of the arrays. */
  public byte[] toBytes(@Nullable Object value) {
    PackedObject packed = write(value);
    try {
      return packed.toBytes();
    } catch (OutOfMemoryError e) {
      throw failure("send a " + nameOf(value), e);
    }
  }

  /** Refuses a message by its size, before any of it is received. */
  public void checkSize(long size) {
    if (size > maxBytes()) {
      throw new MpiFailure(
          ErrorClass.TRUNCATE,
          "rank %d cannot receive an object of %d bytes: %s".formatted(rank, size, sizeLimit()));
    }
  }

  /** A buffer for a message of this size, if that is within the limit. */
  public byte[] allocate(long size) {
    checkSize(size);
    try {
      return new byte[(int) size];
    } catch (OutOfMemoryError e) {
      throw failure("receive an object of " + size + " bytes", e);
    }
  }

  /** Reads a whole message. */
  public @Nullable Object read(byte[] message) {
    return read(message, message.length);
  }

  /** Reads a message from the start of a longer array. */
  public @Nullable Object read(byte[] message, long size) {
    PackedObject packed = readHead(message, size);
    try {
      packed.fillArrays();
    } catch (OutOfMemoryError e) {
      throw failure("read a " + packed.name(), e);
    }
    return read(packed);
  }

  /** See {@link PackedObject#ofHead}. */
  public PackedObject readHead(byte[] head, long size) {
    checkSize(size);
    try {
      return PackedObject.ofHead(head, size);
    } catch (OutOfMemoryError e) {
      throw failure("receive an object of " + size + " bytes", e);
    }
  }

  /** Reads an object whose arrays have been filled. */
  public @Nullable Object read(PackedObject packed) {
    packed.throwSendersFailure();
    try {
      return ObjectReader.read(packed, maxBytes(), registry.number(Setting.OBJECT_MAX_DEPTH));
    } catch (Throwable e) {
      throw failure("read a " + packed.name(), e);
    }
  }

  private long maxBytes() {
    return registry.number(Setting.OBJECT_MAX_BYTES);
  }

  private String sizeLimit() {
    return "it is larger than RANKWIRE_OBJECT_MAX_BYTES, which is "
        + registry.format(Setting.OBJECT_MAX_BYTES)
        + ". Send it in parts, or raise the limit";
  }

  /** The program's method that threw, such as a {@code readObject}, if one did. */
  private static String origin(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .takeWhile(frame -> !frame.getClassName().equals(Serializer.class.getName()))
        .filter(frame -> !frame.getClassName().matches(NOT_THE_PROGRAMS))
        .findFirst()
        .map(frame -> ", in " + frame.getClassName() + "." + frame.getMethodName())
        .orElse("");
  }

  private MpiFailure failure(String action, Throwable thrown) {
    ErrorClass kind =
        switch (thrown) {
          case ObjectWriter.TooLarge _ -> ErrorClass.TRUNCATE;
          case OutOfMemoryError _ -> ErrorClass.NO_MEM;
          default -> ErrorClass.TYPE;
        };
    String reason =
        switch (thrown) {
          case ObjectWriter.TooLarge _ -> sizeLimit();
          case OutOfMemoryError _ -> "the heap has no room for it. Send it in parts, or raise -Xmx";
          case StackOverflowError _ ->
              "it is nested too deeply for the thread's stack. Use a collection in place of a"
                  + " chain of references, or raise -Xss";
          case NotSerializableException e ->
              e.getMessage()
                  + " is neither a record nor Serializable. Make it one, or mark the field that"
                  + " holds it transient";
          case ClassNotFoundException e ->
              "the class " + e.getMessage() + " is not on this rank's class path";
          case InvalidObjectException e -> e.getMessage();
          default -> thrown + origin(thrown);
        };
    return new MpiFailure(kind, "rank " + rank + " cannot " + action + ": " + reason, thrown);
  }
}

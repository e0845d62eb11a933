package dev.rankwire.mpj;

import dev.rankwire.runtime.messaging.Messenger;
import mpi.MPI;
import mpi.Status;

/**
 * What a receive got, or what a probe saw.
 *
 * @param objects how many it has, or {@link Numbers#UNDEFINED} or more than {@link #MAX_OBJECTS} if
 *     it has primitive values
 */
public record Receipt(int source, int tag, long bytes, int objects, boolean cancelled) {
  public static final Receipt EMPTY = new Receipt(Numbers.ANY, Numbers.ANY, 0, 0, false);

  /** A message's digest counts its objects. The four highest counts tell an element's size. */
  private static final int MAX_OBJECTS = Messenger.PROGRAM_DIGEST - 5;

  static int digestOf(BaseType base) {
    return Messenger.PROGRAM_DIGEST + MAX_OBJECTS + 1 + Integer.numberOfTrailingZeros(base.bytes);
  }

  static Receipt of(Status status) {
    return of(status, status.getCountLong(MPI.BYTE), Numbers.orUndefined(status.getObjectCount()));
  }

  static Receipt of(Status status, long bytes, int objects) {
    return new Receipt(
        Numbers.sourceFrom(status.getSource()),
        Numbers.tagFrom(status.getTag()),
        bytes,
        objects,
        status.isCancelled());
  }

  /** The array elements that were sent, which is all that a probe can know. */
  public int elementsSent() {
    return objects > MAX_OBJECTS
        ? (int) (bytes >> (objects - MAX_OBJECTS - 1))
        : Math.max(objects, 0);
  }

  /** The array elements that it fills, or {@link Numbers#UNDEFINED} if that is no whole number. */
  public int elements(ItemType type) {
    if (type.base == BaseType.OBJECT) {
      return bytes == 0 ? Math.max(objects, 0) : objects;
    }
    int each = type.base.bytes;
    return (bytes & (each - 1)) == 0
        ? (int) (bytes >> Integer.numberOfTrailingZeros(each))
        : Numbers.UNDEFINED;
  }

  /** The same for whole items. */
  public int count(ItemType type) {
    int elements = elements(type);
    if (type.size() <= 1 || elements <= 0) {
      return elements;
    }
    return elements % type.size() == 0 ? elements / type.size() : Numbers.UNDEFINED;
  }
}

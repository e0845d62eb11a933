package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_WIN_SEPARATE;
import static dev.rankwire.capi.Abi.MPI_WIN_UNIFIED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import mpi.Comm;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/**
 * An attribute's value: a pointer if C set it, and an integer if Fortran did. C reads such an
 * integer, like that of a predefined attribute, through a pointer.
 */
final class AttributeValue {
  /** The type of C's values. Fortran's bindings have others. */
  static final int POINTER = 0;

  /** The integers that C has been given pointers to, by key, for as long as their owner lives. */
  private static final Map<Object, Map<Integer, MemorySegment>> PLACES = new WeakHashMap<>();

  final long bits;
  final int type;

  AttributeValue(long bits, int type) {
    this.bits = bits;
    this.type = type;
  }

  static AttributeValue ofPointer(long pointer) {
    return new AttributeValue(pointer, POINTER);
  }

  /** Writes a result of {@code getAttr} for a reader of some type, unless it is null. */
  static boolean store(Object owner, int keyval, @Nullable Object found, long address, int wanted) {
    CMemory.checkNotNull(address, "attribute_val");
    if (found == null) {
      return false;
    }
    long bits = found instanceof AttributeValue value ? value.bits : toC(keyval, (Number) found);
    boolean isPointer =
        found instanceof AttributeValue value ? value.type == POINTER : keyval == MPI.WIN_BASE;
    // A communicator's predefined values are the process's, and programs keep the pointer to them.
    Object keeper = owner instanceof Comm && found instanceof Number ? MPI.class : owner;
    CMemory.putLong(
        address, wanted != POINTER || isPointer ? bits : placeFor(keeper, keyval, bits));
    return true;
  }

  private static long toC(int keyval, Number predefined) {
    int value = predefined.intValue();
    return switch (keyval) {
      case MPI.HOST, MPI.IO -> Ranks.toC(value);
      case MPI.LASTUSEDCODE -> CErrorCodes.toC(value);
      case MPI.WIN_MODEL -> value == MPI.WIN_UNIFIED ? MPI_WIN_UNIFIED : MPI_WIN_SEPARATE;
      default -> predefined.longValue();
    };
  }

  /** An int is the low half of a long, so one place serves both. */
  private static synchronized long placeFor(Object owner, int keyval, long integer) {
    MemorySegment place =
        PLACES
            .computeIfAbsent(owner, _ -> new ConcurrentHashMap<>())
            .computeIfAbsent(keyval, _ -> Arena.ofAuto().allocate(ValueLayout.JAVA_LONG));
    place.set(ValueLayout.JAVA_LONG, 0, integer);
    return place.address();
  }
}

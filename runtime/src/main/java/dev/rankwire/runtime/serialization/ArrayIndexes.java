package dev.rankwire.runtime.serialization;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import java.io.InvalidObjectException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives an object's primitive arrays their places in an {@link ArrayChain}. In the stream, a {@code
 * long[]} stands for such an array, or for an array of them such as a {@code double[][]}:
 *
 * <pre>
 * one array   MARK, ONE_ARRAY, its index
 * rows        MARK, kind of element, number of rows, and for each run of rows with consecutive
 *             indexes, or of null rows, the first index and the run's length
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // Every rank of a job has the same runtime.
final class ArrayIndexes {
  /** Every array of a stream has it, and one that a {@code readResolve} returns has not. */
  static final long MARK = 0x4c56179c087c0e70L;

  private static final long ONE_ARRAY = -1;
  private static final long NULL_ROW = -1;
  private static final int FIRST_RUN = 3;

  private final ArrayChain arrays = new ArrayChain();
  private final Region view = new Region();
  private final LongConsumer charge;
  private IdentityHashMap<Object, Integer> indexes = new IdentityHashMap<>(4);
  private boolean copies;

  /** {@code charge} is told the bytes of each new array. */
  ArrayIndexes(LongConsumer charge) {
    this.charge = charge;
  }

  static boolean isPrimitiveArray(@Nullable Class<?> type) {
    return type != null && type.isArray() && type.componentType().isPrimitive();
  }

  static boolean standsFor(Class<?> type) {
    return isPrimitiveArray(type) || isPrimitiveArray(type.componentType());
  }

  static Object copyOf(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().componentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    return copy;
  }

  /** The inverse of {@link #entriesOf}. */
  static Object resolve(long[] entries, ArrayChain arrays, ReadFilter filter)
      throws InvalidObjectException {
    if (entries[1] == ONE_ARRAY) {
      return arrayAt(arrays, entries[2]);
    }
    Class<?> rowType = Element.values()[(int) entries[1]].newArray(0).getClass();
    filter.checkRows(rowType.arrayType(), entries[2]);
    Object[] rows = (Object[]) Array.newInstance(rowType, (int) entries[2]);
    for (int at = FIRST_RUN, row = 0; at < entries.length; row += (int) entries[at + 1], at += 2) {
      for (int i = 0; entries[at] != NULL_ROW && i < entries[at + 1]; i++) {
        rows[row + i] = arrayAt(arrays, entries[at] + i);
      }
    }
    return rows;
  }

  private static Object arrayAt(ArrayChain arrays, long index) {
    return arrays.array((int) Objects.checkIndex(index, arrays.count()));
  }

  ArrayChain arrays() {
    return arrays;
  }

  /** From here on, arrays are copied as they are met. */
  void copyArrays() {
    copies = true;
  }

  /** For an array of a type that entries {@link #standsFor}. */
  long[] entriesOf(Object array) {
    return array instanceof Object[] rows
        ? entriesOfRows(rows)
        : new long[] {MARK, ONE_ARRAY, indexOf(array)};
  }

  private long[] entriesOfRows(@Nullable Object[] rows) {
    if (indexes.isEmpty()) {
      indexes = new IdentityHashMap<>(rows.length);
    }
    arrays.reserve(rows.length);
    Object sample = Array.newInstance(rows.getClass().componentType().componentType(), 0);
    long[] entries = {MARK, view.wrap(sample).element().ordinal(), rows.length, NULL_ROW, 0};
    int run = FIRST_RUN;
    for (Object row : rows) {
      long index = row == null ? NULL_ROW : indexOf(row);
      if (index != (entries[run] == NULL_ROW ? NULL_ROW : entries[run] + entries[run + 1])) {
        run += 2;
        entries = run < entries.length ? entries : Arrays.copyOf(entries, 2 * run + 1);
        entries[run] = index;
      }
      entries[run + 1]++;
    }
    return Arrays.copyOf(entries, run + 2);
  }

  private int indexOf(Object array) {
    Integer known = indexes.put(array, arrays.count());
    if (known != null) {
      indexes.put(array, known);
      return known;
    }
    Element element = view.wrap(array).element();
    charge.accept(view.size());
    int length = (int) (view.size() >> element.shift());
    return arrays.add(copies ? copyOf(array) : array, element, length);
  }
}

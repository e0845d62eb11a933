package dev.rankwire.capi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers objects, and reuses the numbers. Reading takes no lock. */
final class Slots<T> {
  /** What the bits of a handle leave for its number. */
  static final int LIMIT = 1 << 26;

  private volatile @Nullable Object[] objects = new Object[16];

  /** The numbers below {@code used} that are free again. */
  private int[] vacant = new int[16];

  private int vacancies;
  private int used;

  synchronized int add(T object) {
    int number = vacancies > 0 ? vacant[--vacancies] : next();
    objects[number] = object;
    return number;
  }

  /** Null for any number that is not in use. */
  @SuppressWarnings("unchecked")
  @Nullable T get(int number) {
    @Nullable Object[] all = objects;
    return number >= 0 && number < all.length ? (T) all[number] : null;
  }

  synchronized void remove(int number) {
    if (get(number) != null) {
      objects[number] = null;
      vacant[vacancies++] = number;
    }
  }

  private int next() {
    if (used == LIMIT) {
      throw new MpiFailure(
          ErrorClass.NO_MEM, "the rank has " + LIMIT + " handles of one kind; free some of them");
    } else if (used == vacant.length) {
      objects = Arrays.copyOf(objects, 2 * used);
      vacant = Arrays.copyOf(vacant, 2 * used);
    }
    return used++;
  }
}

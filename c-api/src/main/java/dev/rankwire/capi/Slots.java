package dev.rankwire.capi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers objects, and reuses the numbers. Reading takes no lock. Nor does reusing a number on the
 * thread that made the table, since a lock there would wait for each message's stores to drain.
 */
final class Slots<T> {
  /** What the bits of a handle leave for its number. */
  static final int LIMIT = 1 << 26;

  private static final int PAGE_BITS = 8;
  private static final int PAGE_SLOTS = 1 << PAGE_BITS;

  /** A page never moves, so growth loses no other thread's store. */
  private static final class Page {
    final @Nullable Object[] slots = new @Nullable Object[PAGE_SLOTS];
  }

  private final Thread creator = Thread.currentThread();

  /** Vacant numbers that only the creator uses. */
  private final int[] creatorsVacant = new int[PAGE_SLOTS];

  private int creatorsVacancies;

  private volatile @Nullable Page[] pages = new @Nullable Page[1];

  /** The other numbers below {@code used} that are free again. */
  private int[] vacant = new int[16];

  private int vacancies;
  private int used;

  int add(T object) {
    int number =
        isCreator() && creatorsVacancies > 0 ? creatorsVacant[--creatorsVacancies] : take();
    set(number, object);
    return number;
  }

  /** Null for any number that is not in use. */
  @SuppressWarnings("unchecked")
  @Nullable T get(int number) {
    Page page = pageOf(number);
    return page == null ? null : (T) page.slots[number & (PAGE_SLOTS - 1)];
  }

  void remove(int number) {
    if (get(number) == null) {
      return;
    }
    set(number, null);
    if (isCreator() && creatorsVacancies < creatorsVacant.length) {
      creatorsVacant[creatorsVacancies++] = number;
    } else {
      giveBack(number);
    }
  }

  @SuppressWarnings("ReferenceEquality") // A subclass of Thread may have another equals.
  private boolean isCreator() {
    return creator == Thread.currentThread();
  }

  private @Nullable Page pageOf(int number) {
    @Nullable Page[] all = pages;
    return number >>> PAGE_BITS < all.length ? all[number >>> PAGE_BITS] : null;
  }

  private void set(int number, @Nullable T object) {
    Objects.requireNonNull(pageOf(number)).slots[number & (PAGE_SLOTS - 1)] = object;
  }

  private synchronized int take() {
    if (vacancies > 0) {
      return vacant[--vacancies];
    } else if (used == LIMIT) {
      throw new MpiFailure(
          ErrorClass.NO_MEM, "the rank has " + LIMIT + " handles of one kind; free some of them");
    } else if (pageOf(used) == null) {
      int index = used >>> PAGE_BITS;
      @Nullable Page[] grown = index < pages.length ? pages : Arrays.copyOf(pages, 2 * index);
      grown[index] = new Page();
      pages = grown;
    }
    return used++;
  }

  private synchronized void giveBack(int number) {
    if (vacancies == vacant.length) {
      vacant = Arrays.copyOf(vacant, 2 * vacancies);
    }
    vacant[vacancies++] = number;
  }
}

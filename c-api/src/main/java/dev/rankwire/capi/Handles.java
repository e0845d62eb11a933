package dev.rankwire.capi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind that C knows by an {@code int}. An object has one handle, which lasts
 * until it has been released as often as it was added.
 */
final class Handles<T> {
  /** With the bits of a kind's null handle, these start a handle that no constant has. */
  static final int MADE = 0xc0000000;

  private static final int PREDEFINED_PLACES = 256;

  private static final class Use {
    final int handle;
    int references;

    Use(int handle) {
      this.handle = handle;
    }
  }

  private final String kind;
  private final ErrorClass errorClass;
  private final int nullHandle;
  private final Slots<T> made = new Slots<>();
  private final IdentityHashMap<T, Use> uses = new IdentityHashMap<>();
  private final int[] predefinedHandles = new int[PREDEFINED_PLACES];
  private final @Nullable Object[] predefined = new Object[PREDEFINED_PLACES];

  /** A bad handle is an error of the given class, whose message names the kind. */
  Handles(String kind, ErrorClass errorClass, int nullHandle) {
    this.kind = kind;
    this.errorClass = errorClass;
    this.nullHandle = nullHandle;
  }

  /** For a static initializer. An object with several handles is known by the first. */
  Handles<T> predefine(int handle, T object) {
    predefinedHandles[placeOf(handle)] = handle;
    predefined[placeOf(handle)] = object;
    uses.putIfAbsent(object, new Use(handle));
    return this;
  }

  T get(int handle) {
    T object = find(handle);
    if (object == null) {
      throw invalid(kind, errorClass, handle, nullHandle);
    }
    return object;
  }

  /** Null for the null handle, and for one that is not valid. */
  @SuppressWarnings("unchecked")
  @Nullable T find(int handle) {
    int place = placeOf(handle);
    return predefinedHandles[place] == handle ? (T) predefined[place] : made.get(numberOf(handle));
  }

  /** The handle to give to the program, which must then free it. */
  synchronized int add(@Nullable T object) {
    if (object == null) {
      return nullHandle;
    }
    Use use = uses.get(object);
    if (use == null) {
      use = new Use(MADE | nullHandle | made.add(object));
      uses.put(object, use);
    }
    use.references++;
    return use.handle;
  }

  /** The handle that an object has, as for a callback's argument, or else the null handle. */
  synchronized int handleOf(@Nullable T object) {
    Use use = uses.get(object);
    return use == null ? nullHandle : use.handle;
  }

  /** Undoes one {@link #add}, and returns the null handle. */
  synchronized int release(int handle) {
    T object = made.get(numberOf(handle));
    if (object != null && --Objects.requireNonNull(uses.get(object)).references == 0) {
      uses.remove(object);
      made.remove(numberOf(handle));
    }
    return nullHandle;
  }

  static MpiFailure invalid(String kind, ErrorClass errorClass, int handle, int nullHandle) {
    return new MpiFailure(
        errorClass,
        handle == nullHandle
            ? "the " + kind + " is the null handle"
            : "0x%08x is not the handle of any %s; it was freed, or never set"
                .formatted(handle, kind));
  }

  /** Out of range for a handle of another kind. */
  private int numberOf(int handle) {
    return handle ^ (MADE | nullHandle);
  }

  /** The constants of a kind differ in their lowest seven bits or their highest. */
  private static int placeOf(int handle) {
    return (handle & 0x7f) | (handle >>> 31 << 7);
  }
}

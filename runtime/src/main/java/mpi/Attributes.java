package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that a program caches on one handle. Callbacks run with no lock held. */
final class Attributes<H> {
  /** The keys for one kind of handle. No number is used twice, whatever the kind. */
  static final class Keys<H> {
    /** Smaller numbers are kept for predefined keys. */
    private static final AtomicInteger next = new AtomicInteger(64);

    private final Map<Integer, AttributeCallbacks<H>> live = new ConcurrentHashMap<>();

    int create(AttributeCallbacks<H> callbacks) {
      int keyval = next.getAndIncrement();
      live.put(keyval, callbacks);
      return keyval;
    }

    void free(int keyval) {
      if (live.remove(keyval) == null) {
        throw Errhandler.raise(unknown(keyval));
      }
    }

    private AttributeCallbacks<H> callbacksOf(int keyval) {
      AttributeCallbacks<H> callbacks = live.get(keyval);
      if (callbacks == null) {
        throw unknown(keyval);
      }
      return callbacks;
    }

    private static MpiFailure unknown(int keyval) {
      return new MpiFailure(
          ErrorClass.KEYVAL,
          "the key " + keyval + " is predefined, freed, or not made for this kind of handle");
    }
  }

  /** Holds its own callbacks, because a value outlives the freeing of its key. */
  private record Attribute<H>(int keyval, Object value, AttributeCallbacks<H> callbacks) {}

  private final Keys<H> keys;
  private final SequencedMap<Integer, Attribute<H>> values = new LinkedHashMap<>();

  Attributes(Keys<H> keys) {
    this.keys = keys;
  }

  @Nullable Object get(int keyval) {
    Attribute<H> found = find(keyval);
    return found == null ? null : found.value();
  }

  void set(H handle, int keyval, @Nullable Object value) {
    AttributeCallbacks<H> callbacks = keys.callbacksOf(keyval);
    delete(handle, keyval);
    if (value != null) {
      put(new Attribute<>(keyval, value, callbacks));
    }
  }

  void delete(H handle, int keyval) {
    Attribute<H> found = find(keyval);
    if (found != null) {
      discard(handle, found);
    }
  }

  /** Deletes the newest first, as the standard asks of {@code COMM_SELF}. */
  void clear(H handle) {
    for (Attribute<H> attribute : snapshot().reversed()) {
      discard(handle, attribute);
    }
  }

  void copyTo(H handle, Attributes<H> duplicate) {
    for (Attribute<H> old : snapshot()) {
      Object value;
      try {
        value = old.callbacks().copy(handle, old.keyval(), old.value());
      } catch (RuntimeException e) {
        throw Errhandler.callbackFailed("an attribute's copy callback", e);
      }
      if (value != null) {
        duplicate.put(new Attribute<>(old.keyval(), value, old.callbacks()));
      }
    }
  }

  private void discard(H handle, Attribute<H> attribute) {
    try {
      attribute.callbacks().delete(handle, attribute.keyval(), attribute.value());
    } catch (RuntimeException e) {
      throw Errhandler.callbackFailed("an attribute's delete callback", e);
    }
    synchronized (this) {
      values.remove(attribute.keyval());
    }
  }

  private synchronized @Nullable Attribute<H> find(int keyval) {
    Attribute<H> found = values.get(keyval);
    if (found == null && !keys.live.containsKey(keyval)) {
      throw Keys.unknown(keyval);
    }
    return found;
  }

  private synchronized void put(Attribute<H> attribute) {
    values.put(attribute.keyval(), attribute);
  }

  private synchronized List<Attribute<H>> snapshot() {
    return List.copyOf(values.values());
  }
}

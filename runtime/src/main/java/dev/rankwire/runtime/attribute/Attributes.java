package dev.rankwire.runtime.attribute;

import dev.rankwire.runtime.error.MpiFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The values that a program caches on one handle. Callbacks run with no lock held. */
public final class Attributes<H> {
  /** Holds its own callbacks, because a value outlives the freeing of its key. */
  private record Attribute<H>(int keyval, Object value, Keyvals.Callbacks<H> callbacks) {}

  private final Keyvals<H> keys;
  private final SequencedMap<Integer, Attribute<H>> values = new LinkedHashMap<>();

  public Attributes(Keyvals<H> keys) {
    this.keys = keys;
  }

  public @Nullable Object get(int keyval) {
    Attribute<H> found = find(keyval);
    return found == null ? null : found.value();
  }

  public void set(H handle, int keyval, @Nullable Object value) {
    Keyvals.Callbacks<H> callbacks = keys.callbacksOf(keyval);
    delete(handle, keyval);
    if (value != null) {
      put(new Attribute<>(keyval, value, callbacks));
    }
  }

  public void delete(H handle, int keyval) {
    Attribute<H> found = find(keyval);
    if (found != null) {
      discard(handle, found);
    }
  }

  /** Deletes the newest first, as the standard asks of {@code COMM_SELF}. */
  public void clear(H handle) {
    for (Attribute<H> attribute : snapshot().reversed()) {
      discard(handle, attribute);
    }
  }

  public void copyTo(H handle, Attributes<H> duplicate) {
    for (Attribute<H> old : snapshot()) {
      Object value;
      try {
        value = old.callbacks().copy(handle, old.keyval(), old.value());
      } catch (RuntimeException e) {
        throw MpiFailure.fromCallback("an attribute's copy callback", e);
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
      throw MpiFailure.fromCallback("an attribute's delete callback", e);
    }
    synchronized (this) {
      if (values.remove(attribute.keyval()) != null) {
        keys.countUses(attribute.keyval(), -1);
      }
    }
  }

  private synchronized @Nullable Attribute<H> find(int keyval) {
    Attribute<H> found = values.get(keyval);
    if (found == null && !keys.contains(keyval)) {
      throw Keyvals.unknown(keyval);
    }
    return found;
  }

  private synchronized void put(Attribute<H> attribute) {
    if (values.put(attribute.keyval(), attribute) == null) {
      keys.countUses(attribute.keyval(), 1);
    }
  }

  private synchronized List<Attribute<H>> snapshot() {
    return List.copyOf(values.values());
  }
}

package dev.rankwire.runtime.attribute;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The attribute keys for one kind of handle, each with its copy and delete callbacks. */
public final class Keyvals<H> {
  /** The program's functions for one key. */
  public interface Callbacks<H> {
    /** The value for a duplicate of the handle, or null for none. */
    @Nullable Object copy(H handle, int keyval, Object value);

    void delete(H handle, int keyval, Object value);
  }

  private final AtomicInteger nextKeyval;
  private final Map<Integer, Callbacks<H>> live = new ConcurrentHashMap<>();

  /** How many values each key has. A freed key still exists until it has none. */
  private final Map<Integer, Integer> uses = new ConcurrentHashMap<>();

  /** All kinds of handle share {@code nextKeyval}, so a key of the wrong kind is refused. */
  public Keyvals(AtomicInteger nextKeyval) {
    this.nextKeyval = nextKeyval;
  }

  public int create(Callbacks<H> callbacks) {
    int keyval = nextKeyval.getAndIncrement();
    live.put(keyval, callbacks);
    return keyval;
  }

  public void free(int keyval) {
    if (live.remove(keyval) == null && !uses.containsKey(keyval)) {
      throw unknown(keyval);
    }
  }

  void countUses(int keyval, int change) {
    uses.merge(keyval, change, (before, added) -> before + added == 0 ? null : before + added);
  }

  boolean contains(int keyval) {
    return live.containsKey(keyval);
  }

  Callbacks<H> callbacksOf(int keyval) {
    Callbacks<H> callbacks = live.get(keyval);
    if (callbacks == null) {
      throw unknown(keyval);
    }
    return callbacks;
  }

  static MpiFailure unknown(int keyval) {
    return new MpiFailure(
        ErrorClass.KEYVAL,
        "the key " + keyval + " is predefined, freed, or not made for this kind of handle");
  }
}

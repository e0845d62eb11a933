package mpi;

import dev.rankwire.runtime.attribute.Attributes;
import dev.rankwire.runtime.attribute.Keyvals;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The bodies of {@code createKeyval} and {@code freeKeyval} for one kind of handle. */
final class KeyvalCalls<H> {
  /** Smaller numbers are kept for predefined keys. */
  private static final AtomicInteger NEXT_KEYVAL = new AtomicInteger(64);

  private record Adapter<H>(AttributeCallbacks<H> callbacks) implements Keyvals.Callbacks<H> {
    @Override
    public @Nullable Object copy(H handle, int keyval, Object value) {
      return callbacks.copy(handle, keyval, value);
    }

    @Override
    public void delete(H handle, int keyval, Object value) {
      callbacks.delete(handle, keyval, value);
    }
  }

  private final Keyvals<H> keyvals = new Keyvals<>(NEXT_KEYVAL);

  int create(@Nullable AttributeCallbacks<H> callbacks) {
    return keyvals.create(new Adapter<>(Errhandler.given(callbacks, "the callbacks")));
  }

  void free(int keyval) {
    Errhandler.guard(() -> keyvals.free(keyval));
  }

  /** The empty attributes of a new handle. */
  Attributes<H> newAttributes() {
    return new Attributes<>(keyvals);
  }
}

package dev.rankwire.runtime.registry;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The tools that want to be told of {@link Event}s. Any thread may add and remove them. */
public final class EventListeners {
  /** It is called under the progress lock, and must not throw. */
  public interface Listener {
    void onEvent(Event event, long[] elements);
  }

  private final List<Listener> listeners = new CopyOnWriteArrayList<>();

  public void add(Listener listener) {
    listeners.add(listener);
  }

  public void remove(Listener listener) {
    listeners.remove(listener);
  }

  public void raise(Event event, long... elements) {
    for (Listener listener : listeners) {
      listener.onEvent(event, elements);
    }
  }
}

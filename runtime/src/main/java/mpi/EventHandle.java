package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.registry.EventListeners;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A tool's registration for one {@link ToolEvent}. */
public final class EventHandle implements Freeable {
  /** What a callback can cope with, from the least to the most. */
  public enum Safety {
    /** It may call anything. No event of the runtime allows that. */
    NONE,
    /** It makes no MPI call but those of the tool interface. Every event needs this. */
    MPI_RESTRICTED,
    /** It may also run on several threads at once. */
    THREAD_SAFE,
    /** It may also run in a signal handler. */
    ASYNC_SIGNAL_SAFE
  }

  /** Gets each instance, inside the MPI call or on the progress thread that it happens in. */
  @FunctionalInterface
  public interface Callback {
    /** {@code timestamp} is a value of {@link Tool#getTimestamp}. */
    void onEvent(long timestamp, long[] elements);
  }

  final EventListeners.Listener listener;

  private final Tool tool;
  private final Map<Safety, Callback> callbacks = new EnumMap<>(Safety.class);
  private @Nullable LongConsumer droppedHandler;
  private long dropped;
  private boolean freed;

  EventHandle(Tool tool, ToolEvent type) {
    this.tool = tool;
    listener =
        (event, elements) -> {
          if (event == type.event) {
            deliver(elements.clone());
          }
        };
  }

  /** Sets or removes the callback of one level. An event goes to the lowest level that will do. */
  public synchronized void registerCallback(Safety safety, @Nullable Callback callback)
      throws MPIException {
    checkUsable();
    if (safety == null) {
      throw Tool.error(ErrorClass.T_INVALID, "the level of safety is null");
    }
    callbacks.compute(safety, (_, _) -> callback);
  }

  /**
   * Sets what is told how many events were dropped, since no callback would do or it threw. That
   * comes before the next event's callback, or else in {@link #free}.
   */
  public synchronized void setDroppedHandler(@Nullable LongConsumer handler) throws MPIException {
    checkUsable();
    droppedHandler = handler;
  }

  /** No callback runs once this has returned. */
  @Override
  public synchronized void free() throws MPIException {
    checkUsable();
    freed = true;
    tool.forget(this);
    reportDropped();
  }

  private synchronized void deliver(long[] elements) {
    Callback callback =
        callbacks.entrySet().stream()
            .filter(each -> each.getKey() != Safety.NONE)
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
    if (freed || callback == null) {
      dropped++;
      return;
    }
    try {
      reportDropped();
      callback.onEvent(System.nanoTime(), elements);
    } catch (RuntimeException e) {
      // A tool's fault must not stop the runtime in the middle of a step.
      dropped++;
    }
  }

  private void reportDropped() {
    long count = dropped;
    dropped = 0;
    if (count > 0 && droppedHandler != null) {
      droppedHandler.accept(count);
    }
  }

  private void checkUsable() {
    tool.checkOpen();
    if (freed) {
      throw Tool.error(ErrorClass.T_INVALID_HANDLE, "the event's handle was freed");
    }
  }
}

package dev.rankwire.cli.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Lets one thread sleep until any of several informers has news. */
final class Changes {
  /** That nothing happens can be news too. */
  static final Duration TICK = Duration.ofSeconds(5);

  private final Semaphore news = new Semaphore(0);

  /** {@code note} first gets each object, and whether it has been deleted. */
  <T extends HasMetadata> ResourceEventHandler<T> handler(BiConsumer<T, Boolean> note) {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(T object) {
        note.accept(object, false);
        news.release();
      }

      @Override
      public void onUpdate(T before, T after) {
        // After a break in the watch, an object and a later one of its name look like one.
        if (!before.getMetadata().getUid().equals(after.getMetadata().getUid())) {
          note.accept(before, true);
        }
        onAdd(after);
      }

      @Override
      public void onDelete(T object, boolean finalStateUnknown) {
        note.accept(object, true);
        news.release();
      }
    };
  }

  /** Returns at once if something has changed since the last call. */
  void await(Duration limit) throws InterruptedException {
    var _ = news.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS);
    news.drainPermits();
  }
}

package dev.rankwire.cli.cluster;

import dev.rankwire.cli.CommandException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.PodLabels;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Follows one job and its pods, through any break in the connection. */
public final class JobWatch implements AutoCloseable {
  /** That nothing happens can be news too. */
  private static final Duration TICK = Duration.ofSeconds(5);

  private final Semaphore changes = new Semaphore(0);
  private final MpiJob original;
  private final SharedIndexInformer<MpiJob> job;
  private final SharedIndexInformer<Pod> pods;

  public JobWatch(Jobs jobs, MpiJob original) {
    this.original = original;
    job =
        jobs.client()
            .resources(MpiJob.class)
            .withName(original.getMetadata().getName())
            .inform(new ChangeListener<>());
    pods =
        jobs.client()
            .pods()
            .withLabel(PodLabels.JOB_UID, original.getMetadata().getUid())
            .inform(new ChangeListener<>());
  }

  /** Throws {@link CommandException} once the job has been deleted. */
  public JobView now() {
    MpiJob current =
        job.getStore().list().stream()
            .filter(each -> each.getMetadata().getUid().equals(original.getMetadata().getUid()))
            .findFirst()
            .orElseThrow(
                () ->
                    CommandException.failed(
                        "the job " + original.getMetadata().getName() + " was deleted"));
    return JobView.of(current, pods.getStore().list());
  }

  /** Returns at once if something has changed since the last call, and else at the next tick. */
  public void awaitChange() throws InterruptedException {
    var _ = changes.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS);
    changes.drainPermits();
  }

  @Override
  public void close() {
    job.close();
    pods.close();
  }

  private final class ChangeListener<T> implements ResourceEventHandler<T> {
    @Override
    public void onAdd(T object) {
      changes.release();
    }

    @Override
    public void onUpdate(T before, T after) {
      changes.release();
    }

    @Override
    public void onDelete(T object, boolean finalStateUnknown) {
      changes.release();
    }
  }
}

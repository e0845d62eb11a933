package dev.rankwire.cli.cluster;

import dev.rankwire.cli.CommandException;
import dev.rankwire.crds.PodLabels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;

/** Follows one job and its pods, through any break in the connection. */
public final class JobWatch implements AutoCloseable {
  private final SelectionWatch job;
  private final SharedIndexInformer<Pod> pods;

  public JobWatch(Jobs jobs, HasMetadata original) {
    Changes changes = new Changes();
    job = new SelectionWatch(jobs, new Selection(List.of(original), ""), changes);
    pods =
        jobs.client()
            .pods()
            .withLabel(PodLabels.JOB_UID, original.getMetadata().getUid())
            .inform(changes.handler((_, _) -> {}));
  }

  /** Throws {@link CommandException} if the job was deleted before it had finished. */
  public JobView now() {
    SelectionWatch.Member current = job.now().getFirst();
    if (current.deleted() && !current.view().hasFinished()) {
      throw CommandException.failed("the job " + current.view().name() + " was deleted");
    }
    return JobView.of(current.view().resource(), pods.getStore().list());
  }

  /** Returns at once if something has changed since the last call, and else in a few seconds. */
  public void awaitChange() throws InterruptedException {
    job.awaitChange();
  }

  @Override
  public void close() {
    job.close();
    pods.close();
  }
}

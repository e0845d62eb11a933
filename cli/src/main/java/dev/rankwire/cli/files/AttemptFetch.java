package dev.rankwire.cli.files;

import dev.rankwire.agent.files.ArchiveReader;
import dev.rankwire.agent.files.FilesMain;
import dev.rankwire.agent.files.ResultHold;
import dev.rankwire.agent.files.ResumingInput;
import dev.rankwire.agent.files.Retries;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Takes the results from the waiting pods of one attempt, and then lets those pods end. */
final class AttemptFetch {
  private static final Duration RELEASE_RETRY_LIMIT = Duration.ofMinutes(1);

  private final Jobs jobs;
  private final List<RankPod> pods;
  private final Semaphore connections;
  private final List<ResultFolder> folders = new ArrayList<>();
  private final Queue<String> losses = new ConcurrentLinkedQueue<>();
  private final Consumer<String> notes;
  private volatile boolean taken;

  /** The pod has ended, or cannot start, so no try can succeed. */
  private static final class PodGone extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private interface Step {
    void run(RankPod pod) throws IOException;
  }

  AttemptFetch(
      Jobs jobs,
      List<RankPod> pods,
      List<FetchPath> paths,
      Semaphore connections,
      Consumer<String> notes)
      throws TransferException {
    this.jobs = jobs;
    this.pods = pods;
    this.connections = connections;
    this.notes = notes;
    for (FetchPath path : paths) {
      folders.add(new ResultFolder(path, notes));
    }
  }

  /**
   * If this throws, every pod still waits. None is released before the last is done, because the
   * operator stops the others soon after one has ended.
   */
  void run() throws IOException, InterruptedException {
    inEachPod(this::take);
    taken = true;
    inEachPod(this::release);
  }

  /** Whether the pods may have been released, so that this has the only copy of the results. */
  boolean hasTaken() {
    return taken;
  }

  /** Returns whether all that was asked for has come. */
  boolean commit() throws TransferException {
    boolean whole = losses.isEmpty();
    for (ResultFolder folder : folders) {
      whole &= folder.commit();
    }
    losses.forEach(notes);
    return whole;
  }

  List<ResultFolder> folders() {
    return folders;
  }

  void discard() {
    folders.forEach(ResultFolder::discard);
  }

  private void take(RankPod pod) throws IOException {
    for (ResultFolder folder : folders) {
      Retries retries = new Retries("the pod " + pod.name(), ResultHold.IDLE_LIMIT);
      try (InputStream archive =
          new ResumingInput(
              offset -> start(pod, FilesMain.Task.SEND, offset, folder.path().remote()), retries)) {
        ArchiveReader.unpack(archive, folder.stagingOf(pod.index()))
            .forEach(note -> losses.add("not fetched from " + pod.name() + ": " + note));
        folder.arrived(pod.index());
      } catch (PodGone e) {
        losses.add("the pod " + pod.name() + " ended before its results could be fetched");
        return;
      }
    }
  }

  private void release(RankPod pod) throws IOException {
    Retries retries = new Retries("the pod " + pod.name(), RELEASE_RETRY_LIMIT);
    while (true) {
      try (PodTask task = start(pod, FilesMain.Task.RELEASE)) {
        task.transferTo(OutputStream.nullOutputStream());
        return;
      } catch (PodGone e) {
        return;
      } catch (IOException e) {
        // The container may end before the task has said that it succeeded.
        retries.after(e, 0);
      }
    }
  }

  private PodTask start(RankPod pod, FilesMain.Task task, Object... words) throws IOException {
    Pod now;
    try {
      now = jobs.client().pods().withName(pod.name()).get();
    } catch (KubernetesClientException e) {
      throw new IOException(jobs.explain(e), e);
    }
    if (now == null
        || new RankPod(now, pod.ranksPerPod()).hasEnded()
        || "Failed".equals(now.getStatus().getPhase())) {
      throw new PodGone();
    }
    return new PodTask(
        jobs, pod.name(), pod.container().getName(), task.command(AgentContract.POD_HOME, words));
  }

  private void inEachPod(Step step) throws IOException, InterruptedException {
    List<Callable<Boolean>> steps =
        pods.stream()
            .<Callable<Boolean>>map(
                pod ->
                    () -> {
                      connections.acquire();
                      try {
                        step.run(pod);
                        return true;
                      } finally {
                        connections.release();
                      }
                    })
            .toList();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Boolean> done : threads.invokeAll(steps)) {
        if (done.state() == Future.State.FAILED) {
          Throwable failure = done.exceptionNow();
          throw failure instanceof IOException known ? known : new IOException(failure);
        }
      }
    }
  }
}

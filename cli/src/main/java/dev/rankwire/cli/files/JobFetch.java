package dev.rankwire.cli.files;

import dev.rankwire.agent.files.ResultHold;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.logs.JobLogs;
import dev.rankwire.cli.logs.LogLine;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fetches from a job's pods whenever their logs say that they wait for it. Whether another attempt
 * will follow is not known then, so each attempt's results replace the last's until the job ends.
 */
public final class JobFetch implements AutoCloseable {
  /** Any pod's log will do, and these are enough for one to be on a node that is not lost. */
  private static final int PODS_TO_HEAR = 8;

  /** How long a pod on a lost node is tried after the job has finished. */
  private static final Duration LOST_POD_WAIT = Duration.ofSeconds(30);

  private final Jobs jobs;
  private final HasMetadata job;
  private final List<FetchPath> paths;
  private final Semaphore connections;
  private final Consumer<String> notes;
  private final String advice;
  private final EarlierResults earlier;
  private final Thread onSignal = new Thread(this::settle);
  private int attempt;
  private volatile @Nullable Worker worker;

  /** {@code advice} says how to fetch again. With no paths, this does nothing. */
  JobFetch(
      Jobs jobs,
      HasMetadata job,
      List<FetchPath> paths,
      Semaphore connections,
      Consumer<String> notes,
      String advice) {
    this.jobs = jobs;
    this.job = job;
    this.paths = paths;
    this.connections = connections;
    this.notes = notes;
    this.advice = advice;
    earlier = new EarlierResults(notes);
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  /** Takes the pods' announcements out of their logs, and passes the rest on. */
  public Consumer<LogLine> before(Consumer<LogLine> rest) {
    return line -> {
      String text = line.text();
      if (!text.endsWith(ResultHold.ANNOUNCEMENT)) {
        rest.accept(line);
        return;
      }
      attemptEndedBy(line.pod()).ifPresent(this::begin);
      // The program may have left a line of its own unfinished.
      String own = text.substring(0, text.length() - ResultHold.ANNOUNCEMENT.length());
      if (!own.isEmpty()) {
        rest.accept(new LogLine(line.pod(), line.time(), own));
      }
    };
  }

  /** A pod that leaves a job which restarts in place waits alone: the others go on. */
  private OptionalInt attemptEndedBy(RankPod waiting) {
    if (!waiting.restartsInPlace()) {
      return OptionalInt.of(waiting.attempt());
    }
    JobView view = jobs.view(job);
    boolean succeeded =
        view.phase() != Phase.Restarting
            && view.phase() != Phase.Suspended
            && view.pods().stream()
                .anyMatch(
                    pod -> pod.name().equals(waiting.name()) && !pod.pod().isMarkedForDeletion());
    return view.hasFinished() || succeeded
        ? OptionalInt.of(view.latestAttempt())
        : OptionalInt.empty();
  }

  /** Throws if fetching has failed, since the job will then not end for a long time. */
  public void requireNoFailure() {
    Worker current = worker;
    String failure = current == null ? null : current.failure;
    if (failure != null) {
      throw CommandException.failed("cannot fetch the results: " + failure).followedBy(advice);
    }
  }

  /** Follows the job without showing its output. Returns whether all has come. */
  boolean followQuietly(Consumer<JobView> onChange) throws InterruptedException {
    JobLogs logs = new JobLogs(jobs, pod -> pod.index() < PODS_TO_HEAR, 1, before(_ -> {}));
    return finish(logs.follow(job, onChange.andThen(_ -> requireNoFailure())).view());
  }

  /** Puts the last attempt's results in place. Returns whether all has come. */
  public boolean finish(JobView ended) throws InterruptedException {
    if (paths.isEmpty()) {
      return true;
    }
    // A job that runs out of time has finished before its ranks have.
    begin(ended.latestAttempt());
    Worker last = worker;
    if (last != null && !ended.mayHaveLostPods()) {
      last.thread.join();
    } else if (last != null && !last.thread.join(LOST_POD_WAIT)) {
      notes.accept("a pod was lost with its results");
      commit();
      return false;
    }
    requireNoFailure();
    return commit();
  }

  @Override
  public void close() {
    settle();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException e) {
      // A signal has come, and the hook finds nothing left to do.
    }
  }

  private synchronized void begin(int number) {
    if (number > attempt && !paths.isEmpty()) {
      AttemptFetch last = stop();
      if (last != null) {
        earlier.keep(attempt, last.folders());
      }
      attempt = number;
      Worker next = new Worker(number);
      next.thread.start();
      worker = next;
    }
  }

  private synchronized boolean commit() {
    AttemptFetch last = stop();
    if (last == null) {
      return false;
    }
    earlier.giveWayTo(last.folders());
    try {
      return last.commit();
    } catch (TransferException e) {
      notes.accept(String.valueOf(e.getMessage()));
      return false;
    }
  }

  /** However the command ends, it leaves nothing half-written, and loses nothing that it has. */
  private synchronized void settle() {
    attempt = Integer.MAX_VALUE;
    Worker last = worker;
    AttemptFetch fetch = last == null ? null : last.fetch;
    if (fetch != null && fetch.hasTaken()) {
      commit();
    }
    AttemptFetch unfinished = stop();
    if (unfinished != null) {
      unfinished.discard();
    }
    earlier.commit();
  }

  /** Returns what the worker has fetched, once it has stopped writing. */
  private @Nullable AttemptFetch stop() {
    Worker last = worker;
    worker = null;
    if (last == null) {
      return null;
    }
    last.thread.interrupt();
    try {
      last.thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return last.fetch;
  }

  /** Fetches one attempt's results. It takes no lock, so it can be joined under one. */
  private final class Worker {
    final Thread thread;
    volatile @Nullable AttemptFetch fetch;
    volatile @Nullable String failure;

    Worker(int attempt) {
      thread = Thread.ofVirtual().unstarted(() -> run(attempt));
    }

    private void run(int attempt) {
      try {
        List<RankPod> pods =
            jobs.view(job).podsOf(attempt).stream().filter(pod -> pod.node() != null).toList();
        AttemptFetch own = new AttemptFetch(jobs, pods, paths, connections, notes);
        fetch = own;
        own.run();
      } catch (IOException e) {
        failure = TransferException.reasonOf(e);
      } catch (KubernetesClientException e) {
        failure = jobs.explain(e);
      } catch (InterruptedException e) {
        // A later attempt has ended, or the command is ending.
      }
    }
  }
}

package dev.rankwire.cli.logs;

import static java.util.Objects.requireNonNull;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.JobWatch;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The logs of those of a job's pods that {@code wanted} accepts.
 *
 * @param tail how many of each pod's earlier lines to give; all if negative
 * @param sink gets the lines, from many threads at once
 */
public record JobLogs(Jobs jobs, Predicate<RankPod> wanted, int tail, Consumer<LogLine> sink) {
  /** Each takes a connection to the API server. */
  public static final int MAX_PODS = 512;

  /**
   * How following ended.
   *
   * @param whole whether every log could be read
   */
  public record Ending(JobView view, boolean whole) {}

  private record Head(LogLine line, LogReader rest, AttemptLines chosen) {}

  private record Reading(PodLog log, Thread thread) {}

  /**
   * Gives what an attempt has written so far, in order of time. Returns whether all could be read.
   */
  boolean merge(JobView view, int attempt) throws IOException {
    Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(head -> head.line().time()));
    boolean whole = true;
    boolean found = attempt == view.latestAttempt();
    for (RankPod pod : readable(view.podsOf(attempt))) {
      try {
        boolean shared = pod.restartsInPlace();
        AttemptLines chosen = shared ? scan(view, pod, attempt) : AttemptLines.all();
        if (chosen.isFound()) {
          found = true;
          InputStream log = PodLog.request(jobs, pod, shared ? -1 : tail, null).getLogInputStream();
          advance(new LogReader(pod, log, true), chosen, heads);
        }
      } catch (KubernetesClientException e) {
        Words.remark("cannot read the log of " + pod.name() + ": " + jobs.explain(e));
        whole = false;
      }
    }
    if (whole && !found) {
      throw CommandException.failed(LogsCommand.whyNoLog(view, attempt, true));
    }
    for (Head head = heads.poll(); head != null; head = heads.poll()) {
      sink.accept(head.line());
      advance(head.rest(), head.chosen(), heads);
    }
    return whole;
  }

  /** Gives lines as they come, attempt after attempt, until the job has finished. */
  public Ending follow(HasMetadata job, Consumer<JobView> onChange) throws InterruptedException {
    Map<String, Reading> readings = new HashMap<>();
    try (JobWatch watch = new JobWatch(jobs, job)) {
      int first = watch.now().latestAttempt();
      while (true) {
        JobView view = watch.now();
        if (view.hasFinished()) {
          // The two watches are not in step, and a short job's pods may not have shown yet.
          track(jobs.view(view.resource()), first, readings);
          readings.values().forEach(reading -> reading.log().abandon());
          awaitEnds(readings.values(), view);
          return new Ending(
              view, readings.values().stream().noneMatch(each -> each.log().isUnreadable()));
        }
        onChange.accept(view);
        track(view, first, readings);
        watch.awaitChange();
      }
    }
  }

  List<RankPod> readable(List<RankPod> pods) {
    return pods.stream().filter(wanted).filter(RankPod::hasLog).toList();
  }

  /** {@code first} is the attempt from which on the output is wanted. */
  private void track(JobView view, int first, Map<String, Reading> readings) {
    Set<String> gone = new HashSet<>(readings.keySet());
    for (RankPod pod : readable(view.pods())) {
      gone.remove(pod.name());
      Reading reading = readings.get(pod.name());
      if (reading != null) {
        reading.log().update(pod);
      } else if (belongsToThisRun(pod, view)) {
        PodLog log =
            pod.attempt() < first
                ? fromAttempt(first, pod, view)
                : new PodLog(jobs, pod, tail, sink);
        readings.put(pod.name(), new Reading(log, Thread.ofVirtual().start(log)));
      }
    }
    gone.forEach(name -> requireNonNull(readings.get(name)).log().abandon());
  }

  private PodLog fromAttempt(int first, RankPod pod, JobView view) {
    try {
      AttemptLines chosen = scan(view, pod, first).andLater();
      return new PodLog(
          jobs,
          pod,
          -1,
          line -> {
            if (chosen.wants(line)) {
              sink.accept(line);
            }
          });
    } catch (IOException | KubernetesClientException e) {
      // It tries again, and reports what lasts. Its markers then tell the attempts apart.
      return new PodLog(jobs, pod, tail, sink);
    }
  }

  private AttemptLines scan(JobView view, RankPod pod, int attempt) throws IOException {
    // A pod that has run the latest attempt's ranks, and has no marker, has lost its log's start.
    AttemptStatus latest = view.status().attempt();
    int unmarked = pod.attempt();
    if (latest != null && latest.includes(pod.attempt(), pod.index())) {
      boolean started = latest.stage().compareTo(AttemptStatus.Stage.Running) >= 0;
      unmarked = Math.max(unmarked, latest.number() - (started ? 0 : 1));
    }
    try (InputStream log = PodLog.request(jobs, pod, -1, null).getLogInputStream()) {
      return AttemptLines.scan(new LogReader(pod, log, true), attempt, unmarked, tail);
    }
  }

  /** Just after a rerun or a resumption, the pods that are still there are the old ones. */
  private static boolean belongsToThisRun(RankPod pod, JobView view) {
    AttemptStatus attempt = view.status().attempt();
    return view.isObserved()
        && attempt != null
        && (pod.attempt() >= attempt.number() || attempt.includes(pod.attempt(), pod.index()))
        && (attempt.live() || view.phase() != Phase.Pending);
  }

  /** A slow reader of the output may take as long as it likes, but a lost node may not. */
  private static void awaitEnds(Collection<Reading> readings, JobView view)
      throws InterruptedException {
    Instant limit = Instant.now().plusSeconds(10);
    for (Reading reading : readings) {
      if (view.mayHaveLostPods()) {
        reading.thread().join(Duration.between(Instant.now(), limit));
      } else {
        reading.thread().join();
      }
    }
  }

  private static void advance(LogReader reader, AttemptLines chosen, Queue<Head> heads)
      throws IOException {
    LogLine line = reader.next();
    while (line != null && !chosen.wants(line)) {
      line = reader.next();
    }
    if (line != null) {
      heads.add(new Head(line, reader, chosen));
    }
  }
}

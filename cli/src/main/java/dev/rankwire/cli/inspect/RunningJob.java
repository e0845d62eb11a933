package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.InspectMain.Task;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.text.Words;
import dev.rankwire.cli.why.LocalInquiry;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/**
 * The hosts of a job's ranks.
 *
 * @param known the host of a rank, where that is known without asking
 */
record RunningJob(String title, List<RankHost> hosts, IntFunction<Optional<RankHost>> known) {
  private static final int PODS_AT_ONCE = 512;

  /** Asks one host. */
  interface Question {
    List<String> ask(RankHost host) throws IOException;
  }

  static RunningJob of(Jobs jobs, JobView view) {
    List<RankPod> pods = view.pods().stream().filter(RankPod::isRunning).toList();
    if (pods.isEmpty()) {
      throw CommandException.failed(
          "%s has no running pod: its phase is %s. rankwire why explains that"
              .formatted(view.name(), view.phase()));
    }
    jobs.requireRightToExec("a look inside a job");
    return new RunningJob(
        view.name(),
        pods.stream().<RankHost>map(pod -> new PodHost(jobs, pod)).toList(),
        rank ->
            pods.stream()
                .filter(pod -> view.placesRanks() && pod.ranks().contains(rank))
                .<RankHost>map(pod -> new PodHost(jobs, pod))
                .findFirst());
  }

  static RunningJob of(LocalInquiry job) {
    return new RunningJob(
        job.title(), List.of(new LocalHost(job.command().pid())), _ -> Optional.empty());
  }

  RankHost hostOf(int rank) throws InterruptedException {
    Optional<RankHost> placed = known.apply(rank);
    if (placed.isPresent()) {
      return placed.get();
    }
    Map<Integer, RankHost> ranks = ranks();
    RankHost host = ranks.get(rank);
    if (host == null) {
      throw CommandException.failed(
          "rank %d of %s is not running. It has %s"
              .formatted(
                  rank, title, ranks.isEmpty() ? "no ranks now" : Words.ranks(ranks.keySet())));
    }
    return host;
  }

  /** Those that run now. */
  Map<Integer, RankHost> ranks() throws InterruptedException {
    Map<Integer, RankHost> ranks = new HashMap<>();
    askAll(host -> host.lines(Task.LIST, List.of(), RankHost.PROMPT))
        .forEach(
            (host, lines) ->
                lines.stream()
                    .filter(line -> line.matches("[0-9]{1,8}"))
                    .forEach(line -> ranks.putIfAbsent(Integer.valueOf(line), host)));
    return ranks;
  }

  /** A host that cannot be asked is named on standard error, and has no lines. */
  Map<RankHost, List<String>> askAll(Question question) throws InterruptedException {
    List<Callable<List<String>>> calls =
        hosts.stream().<Callable<List<String>>>map(host -> () -> ask(host, question)).toList();
    Map<RankHost, List<String>> answers = new LinkedHashMap<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(PODS_AT_ONCE)) {
      List<Future<List<String>>> done = threads.invokeAll(calls);
      for (int index = 0; index < hosts.size(); index++) {
        answers.put(hosts.get(index), done.get(index).resultNow());
      }
    }
    return answers;
  }

  private static List<String> ask(RankHost host, Question question) {
    try {
      return question.ask(host);
    } catch (IOException e) {
      Words.remark("cannot ask " + host.name() + ": " + e.getMessage());
      return List.of();
    }
  }
}

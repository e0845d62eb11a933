package dev.rankwire.cli.logs;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.ProfileOption;
import dev.rankwire.cli.cluster.AttemptHistory;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.text.Words;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire logs}. */
@Command(
    name = "logs",
    description = "Prints the output of a job's ranks, merged in order of time.")
public final class LogsCommand extends ClusterCommand {
  private static final Pattern RANGE = Pattern.compile("([0-9]{1,8})(?:-([0-9]{1,8}))?");

  @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job's name.")
  @Nullable String name;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "In place of a name: the jobs with these labels. Each line starts with [JOB].")
  @Nullable String selector;

  @Option(
      names = {"-f", "--follow"},
      description = "Waits for the pods, and goes on through restarts until the job has finished.")
  boolean follow;

  @Option(
      names = "--rank",
      split = ",",
      paramLabel = "RANKS",
      description = "Only these ranks, as in 0 or 0,4-7.")
  List<String> rankRanges = new ArrayList<>();

  @Option(
      names = "--attempt",
      paramLabel = "N",
      description = "That attempt's output, and not the latest's. rankwire status lists them.")
  @Nullable Integer attempt;

  @Option(names = "--tail", paramLabel = "N", description = "Only each pod's last N lines.")
  int tail = -1;

  @Option(names = "--prefix", description = "Starts each line with [RANK].")
  boolean prefix;

  @Option(names = "--timestamps", description = "Starts each line with its time.")
  boolean timestamps;

  @Mixin ProfileOption profile = new ProfileOption();

  @Override
  protected int run() throws IOException, InterruptedException {
    if (follow && attempt != null) {
      throw CommandException.refused(
          "-f goes on from attempt to attempt, so it takes no --attempt");
    } else if (name != null && selector == null) {
      return exitStatus(print(jobs().view(name), profile.open(), ""));
    } else if (name != null || selector == null) {
      throw CommandException.refused("choose the jobs in one way: by a name, or with -l");
    } else if (profile.isOn()) {
      throw CommandException.refused("--profile writes one job's page, so it needs a job's name");
    }
    Selection selection = Selection.labelled(jobs(), selector);
    Followers.Follower printer = view -> print(jobs().view(view.resource()), null, view.name());
    Followers all = new Followers(jobs(), selection);
    return exitStatus(follow ? all.run(printer, _ -> {}).whole() : all.inTurn(printer));
  }

  private static int exitStatus(boolean whole) {
    return whole ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** Returns whether all could be read and written. */
  private boolean print(JobView view, @Nullable ProfileFile page, String label)
      throws IOException, InterruptedException {
    Set<Integer> ranks = chosenRanks(view);
    AtomicBoolean warned = new AtomicBoolean();
    Predicate<RankPod> wanted =
        pod -> ranks.isEmpty() || pod.ranks().stream().anyMatch(ranks::contains);
    Consumer<LogLine> printer =
        new ProfileFilter(page, new LinePrinter(ranks, prefix, timestamps, label));
    JobLogs logs =
        new JobLogs(
            jobs(),
            wanted,
            tail,
            line -> {
              if (mixesInOthers(line.pod(), ranks) && !warned.getAndSet(true)) {
                Words.remark(
                    "%s share one log, so this shows them all. To tell them apart, set %s=true in the template's env."
                        .formatted(Words.ranks(line.pod().ranks()), RankEnvironment.TAG_OUTPUT));
              }
              printer.accept(line);
            });
    boolean whole = read(logs, view);
    return (page == null || page.write(view.name())) && whole;
  }

  private boolean read(JobLogs logs, JobView view) throws IOException, InterruptedException {
    if (follow && !view.hasFinished()) {
      return logs.follow(view.resource(), new JobProgress()::noteDelays).whole();
    }
    int chosen = requireNonNullElse(attempt, view.latestAttempt());
    List<RankPod> pods = view.podsOf(chosen);
    if (logs.readable(pods).isEmpty()) {
      throw CommandException.failed(whyNoLog(view, chosen, attempt != null));
    } else if (chosen < view.latestAttempt() && pods.size() < view.podCount()) {
      Words.remark(
          "attempt %d has left the logs of %s".formatted(chosen, Words.count(pods.size(), "pod")));
    }
    return logs.merge(view, chosen);
  }

  static String whyNoLog(JobView view, int attempt, boolean named) {
    int latest = view.latestAttempt();
    if (named && (attempt < 1 || attempt > latest)) {
      return "%s has no attempt %d: it has had %s"
          .formatted(view.name(), attempt, Words.count(latest, "attempt"));
    } else if (named && (attempt < latest || view.hasFinished())) {
      return "no such log of attempt %d is left%s"
          .formatted(
              attempt,
              new AttemptHistory(view)
                  .find(attempt)
                  .map(ended -> ". " + AttemptHistory.describe(ended))
                  .orElse(""));
    }
    return view.hasFinished()
        ? view.name() + " has finished, and no pod with a log is left"
        : "no pod of %s has started (%s). Add -f to wait.".formatted(view.name(), view.message());
  }

  private static boolean mixesInOthers(RankPod pod, Set<Integer> ranks) {
    return !ranks.isEmpty() && !pod.tagsOutput() && !ranks.containsAll(pod.ranks());
  }

  private Set<Integer> chosenRanks(JobView view) {
    if (!rankRanges.isEmpty() && !view.placesRanks()) {
      throw CommandException.refused(
          "--rank cannot be used with launch: Mpirun, where pod 0's log has all the output");
    }
    // An elastic job's other attempts may have more ranks than its latest.
    Set<Integer> ranks =
        parse(
            rankRanges,
            Math.toIntExact((long) view.rankCount() * view.maxPodCount() / view.podCount()));
    int ranksPerPod = view.rankCount() / view.podCount();
    long pods =
        ranks.isEmpty()
            ? view.podCount()
            : ranks.stream().map(rank -> rank / ranksPerPod).distinct().count();
    if (pods > JobLogs.MAX_PODS) {
      throw CommandException.refused(
          "at most %d pods' logs can be read at once. Choose some with --rank."
              .formatted(JobLogs.MAX_PODS));
    }
    return ranks;
  }

  static Set<Integer> parse(List<String> ranges, int size) {
    Set<Integer> ranks = new HashSet<>();
    for (String text : ranges) {
      Matcher range = RANGE.matcher(text.strip());
      int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
      int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first < 0 || last < first || last >= size) {
        throw CommandException.refused(
            "--rank needs ranks from 0 to %d, as in 0 or 0,4-7, and not '%s'"
                .formatted(size - 1, text));
      }
      IntStream.rangeClosed(first, last).forEach(ranks::add);
    }
    return ranks;
  }
}

package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.mpirun.LauncherMessages.Blame;
import dev.rankwire.agent.mpirun.LauncherMessages.Charge;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.pmi.protocol.Failure;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pod 0's record of the latest launch, which says whose fault it was if the command fails. */
final class FirstFailure {
  /**
   * How long the news of a failure may take: of a death after its victim's complaint, and of a
   * rank's last words after its death. Open MPI signals the other ranks after a second.
   */
  static final Duration NEWS_TIME = Duration.ofMillis(700);

  /** How long mpirun has to end the other ranks after one has failed. */
  static final Duration CLEAN_UP_TIME = Duration.ofSeconds(3);

  /** What Hydra exits with when a rank of another host is killed. */
  private static final int HYDRA_FAILED = 255;

  private final EventLoop loop;
  private final RecentOutput output = new RecentOutput();
  private final Runnable onAbandoned;
  private Launch launch = new Launch();

  /** The ranks of all launches that have not ended. */
  private int alive;

  /** The ranks that have started since none was alive. */
  private final Set<Integer> sinceIdle = new HashSet<>();

  private static final class Launch {
    final Map<Integer, Integer> pods = new HashMap<>();
    final Set<Integer> running = new HashSet<>();

    /** In the order in which pod 0 heard of them. */
    final SequencedMap<Integer, News> news = new LinkedHashMap<>();

    /** With several runs of mpirun at once, a rank's number does not say which it is. */
    boolean overlaps;

    boolean troubled;
    boolean awaitsCleanUp;
    @Nullable List<String> lastLines;
  }

  /** What is known of a rank that has ended, or that a message blames. */
  private static final class News {
    final int rank;
    final long nanos;
    @Nullable Exit exit;
    @Nullable Charge charge;

    News(int rank, long nanos) {
      this.rank = rank;
      this.nanos = nanos;
    }

    boolean wasKilledBy(Signal signal) {
      return exit != null && exit.isBySignal() && exit.status() == signal.exitStatus();
    }

    /** mpirun ends the other ranks with these. */
    boolean wasKilled() {
      return wasKilledBy(Signal.KILL) || wasKilledBy(Signal.TERM);
    }

    boolean hasEndedBadly() {
      return exit != null && exit.status() != 0 && !wasKilled();
    }

    boolean hasFailed() {
      return charge != null || hasEndedBadly();
    }

    boolean mayBeVictim() {
      return charge == Charge.MPICH_ERROR || charge == Charge.OPEN_MPI_ERROR;
    }

    /** Hydra exits with the signal's number. */
    boolean isKillBehind(Exit command) {
      return exit != null
          && wasKilled()
          && List.of(exit.status(), exit.waitStatus(), HYDRA_FAILED).contains(command.status());
    }

    String cause(Exit command) {
      String end = ", and the command " + command.describe();
      if (exit != null && (charge == null || (charge == Charge.REPORTED && exit.status() != 0))) {
        return exit.describe() + (exit.status() == command.status() ? "" : end);
      }
      return (charge == null ? Charge.REPORTED : charge).cause() + end;
    }
  }

  /** {@code onAbandoned} runs if ranks are left running well after one has failed. */
  FirstFailure(EventLoop loop, Runnable onAbandoned) {
    this.onAbandoned = onAbandoned;
    this.loop = loop;
  }

  /** A number that comes again belongs to the script's next mpirun. */
  void started(int rank, int pod) {
    if (alive == 0) {
      sinceIdle.clear();
    }
    if (launch.pods.containsKey(rank)) {
      Launch earlier = launch;
      launch = new Launch();
      launch.overlaps = sinceIdle.contains(rank);
      if (!launch.overlaps) {
        takeNewRanksFrom(earlier);
      }
    }
    sinceIdle.add(rank);
    alive++;
    launch.pods.put(rank, pod);
    launch.running.add(rank);
  }

  void ended(int rank, Exit exit) {
    alive--;
    if (launch.running.remove(rank)) {
      News news = newsOf(rank);
      news.exit = exit;
      noteTrouble(news);
      expectCleanUpAfter(news);
    }
  }

  /** A line of the command's, from any thread. */
  void wrote(String line, boolean isError) {
    // Open MPI 5 ends its reports with a zero byte.
    String text = line.replace("\0", "");
    output.add(text, isError);
    LauncherMessages.blameIn(text).ifPresent(blame -> loop.post(() -> blamed(blame)));
  }

  boolean sawRanks() {
    return !launch.pods.isEmpty();
  }

  /** Whether some rank's end has yet to be reported. */
  boolean awaitsReports() {
    return !launch.running.isEmpty();
  }

  List<String> lastLines() {
    return launch.lastLines == null ? output.lastLines() : launch.lastLines;
  }

  /** Empty if no rank is known to be at fault. The status is the command's in any case. */
  Optional<Failure> explain(Exit command) {
    return culprit(command)
        .filter(_ -> !launch.overlaps)
        .flatMap(
            news ->
                Optional.ofNullable(launch.pods.get(news.rank))
                    .map(
                        pod ->
                            new Failure(
                                Failure.Kind.EXITED,
                                pod,
                                news.rank,
                                command.status(),
                                news.cause(command))));
  }

  /** A larger run's new numbers may be heard of before the first that comes again. */
  private void takeNewRanksFrom(Launch earlier) {
    launch.pods.putAll(earlier.pods);
    launch.pods.keySet().retainAll(sinceIdle);
    launch.running.addAll(earlier.running);
    for (News news : earlier.news.values()) {
      if (sinceIdle.contains(news.rank)) {
        launch.news.put(news.rank, news);
        noteTrouble(news);
        expectCleanUpAfter(news);
      }
    }
  }

  private Optional<News> culprit(Exit command) {
    List<News> all = List.copyOf(launch.news.values());
    News first = all.stream().filter(News::hasFailed).findFirst().orElse(null);
    if (first == null) {
      // Such as a rank that was killed for lack of memory.
      return all.stream().findFirst().filter(news -> news.isKillBehind(command));
    } else if (!first.mayBeVictim()) {
      return Optional.of(first);
    }
    // Open MPI's own first signal is SIGTERM.
    boolean killsTell = first.charge == Charge.OPEN_MPI_ERROR;
    return all.stream()
        .filter(news -> !news.mayBeVictim() && news.nanos - first.nanos < NEWS_TIME.toNanos())
        .filter(
            news ->
                news.hasFailed()
                    || news.isKillBehind(command)
                    || (killsTell && news.wasKilledBy(Signal.KILL)))
        .findFirst()
        .or(() -> Optional.of(first));
  }

  private void blamed(Blame blame) {
    News news = newsOf(blame.rank());
    if (news.charge == null || blame.charge().compareTo(news.charge) < 0) {
      news.charge = blame.charge();
    }
    noteTrouble(news);
  }

  private News newsOf(int rank) {
    // Any text can name a rank, and only those that ran are worth remembering.
    News fresh = new News(rank, loop.nanoTime());
    return launch.pods.containsKey(rank) ? launch.news.computeIfAbsent(rank, _ -> fresh) : fresh;
  }

  private void noteTrouble(News news) {
    Launch current = launch;
    if (!current.troubled && news.hasFailed() && current.pods.containsKey(news.rank)) {
      current.troubled = true;
      // Later lines are the other ranks', as they are killed.
      loop.after(NEWS_TIME, () -> current.lastLines = output.lastLines());
    }
  }

  /** A message is no reason to kill ranks, since a program can write anything. */
  private void expectCleanUpAfter(News news) {
    Launch current = launch;
    if (!current.awaitsCleanUp && news.hasEndedBadly()) {
      current.awaitsCleanUp = true;
      loop.after(
          CLEAN_UP_TIME,
          () -> {
            if (current.equals(launch) && !current.overlaps && awaitsReports()) {
              onAbandoned.run();
            }
          });
    }
  }
}

package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.LinkMessage.Abandoned;
import dev.rankwire.pmi.protocol.LinkMessage.AboutMpirun;
import dev.rankwire.pmi.protocol.LinkMessage.LastLines;
import dev.rankwire.pmi.protocol.LinkMessage.RankEnded;
import dev.rankwire.pmi.protocol.LinkMessage.RankStarted;
import dev.rankwire.pmi.protocol.LinkMessage.Release;
import dev.rankwire.pmi.protocol.LinkMessage.Saving;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the pods' agents do together for the ranks that mpirun starts: they give them the grace
 * period, name the first that fails, and answer {@code rankwire why}.
 */
final class RankOversight implements LaunchedRanks.Listener {
  /** How long a failed command's verdict waits for the other pods' reports. */
  private static final Duration REPORT_TIME = Duration.ofSeconds(1);

  private static final Duration PAUSE = Duration.ofMillis(20);

  private final int pod;
  private final int pods;
  private final EventLoop loop;
  private final Link leader;
  private final LaunchedRanks ranks;
  private final RankDirectory directory;
  private final FirstFailure firstFailure;
  private final SavingPods savingPods;
  private @Nullable GracePeriod grace;
  private @Nullable Runnable onRelease;
  private boolean alone;
  private List<String> lastLines = List.of();

  RankOversight(PodPlan plan, EventLoop loop, Children children, Link leader) {
    pod = plan.pod();
    this.loop = loop;
    this.leader = leader;
    ranks = new LaunchedRanks(loop, children, this);
    directory = new RankDirectory(plan.attempt().jobUid(), loop, children);
    firstFailure = new FirstFailure(loop, this::abandoned);
    pods = plan.shape().pods();
    savingPods = new SavingPods(pods, loop, () -> tellAll(Release::new));
  }

  /** See {@link LaunchedRanks#expect}. */
  void expectRanks() {
    ranks.expect();
  }

  /** A line of the job's command, from any thread. */
  void commandWrote(String line, boolean isError) {
    firstFailure.wrote(line, isError);
  }

  @Override
  public void started(LaunchedRank rank) {
    if (!rank.spawned()) {
      directory.add(rank);
      leader.send(new RankStarted(pod, rank.number()));
    }
  }

  @Override
  public void ended(LaunchedRank rank, Exit exit) {
    if (!rank.spawned()) {
      leader.send(new RankEnded(rank.number(), exit.waitStatus()));
    }
  }

  void accept(AboutMpirun message) {
    switch (message) {
      case RankStarted(int from, int rank) -> firstFailure.started(rank, from);
      case RankEnded(int rank, int status) -> firstFailure.ended(rank, new Exit(status));
      case Saving(int from, boolean saving) -> savingPods.heard(from, saving);
      case Release _ -> release();
      case Abandoned _ ->
          ranks.running().stream()
              .filter(LaunchedRank::isConnectedToHydra)
              .forEach(LaunchedRank::kill);
      case LastLines(int _, String text) -> lastLines = text.lines().toList();
    }
  }

  /** Whether mpirun has started any rank that this could blame. */
  boolean sawRanks() {
    return firstFailure.sawRanks();
  }

  /** In pod 0: finds the rank at fault for the command's failure, and tells its pod. */
  void explain(Exit command, Consumer<Optional<Failure>> verdict) {
    long deadline = loop.nanoTime() + REPORT_TIME.toNanos();
    loop.after(PAUSE, () -> explainBy(deadline, command, verdict));
  }

  /** Of the rank at fault, in its own pod. */
  List<String> lastLines() {
    return lastLines;
  }

  void podLost(int lost) {
    alone |= lost == 0;
    savingPods.heard(lost, false);
  }

  /**
   * Begins the grace period. Returns false if no mpirun or daemon of one runs in this pod.
   *
   * @param signalTheRest runs when all else in the pod may get SIGTERM
   * @param onIdle runs whenever {@link #isSaving} turns false
   */
  boolean terminate(Runnable signalTheRest, Runnable onIdle) {
    boolean involved = ranks.anyLauncher();
    leader.send(new Saving(pod, involved));
    if (pod == 0) {
      savingPods.start();
    }
    if (!involved) {
      return false;
    }
    onRelease = signalTheRest;
    grace =
        new GracePeriod(
            loop,
            ranks,
            saving -> {
              leader.send(new Saving(pod, saving));
              if (!saving) {
                if (alone) {
                  release();
                }
                onIdle.run();
              }
            });
    grace.start();
    return true;
  }

  boolean isSaving() {
    return grace != null && grace.isSaving();
  }

  void killRanks() {
    ranks.running().forEach(LaunchedRank::kill);
    ranks.tracer().release();
  }

  /** Hydra waits for ever if all ranks of one host exit early, and none of them by a signal. */
  private void abandoned() {
    if (grace == null && !ranks.toleratesFailures()) {
      tellAll(Abandoned::new);
    }
  }

  private void tellAll(IntFunction<AboutMpirun> message) {
    IntStream.range(0, pods).mapToObj(message).forEach(leader::send);
  }

  private void release() {
    Runnable signalTheRest = onRelease;
    onRelease = null;
    if (grace != null && signalTheRest != null) {
      // First, or a script would go on to its next step as if the run were complete.
      signalTheRest.run();
      grace.release();
    }
  }

  private void explainBy(long deadline, Exit command, Consumer<Optional<Failure>> verdict) {
    if (firstFailure.awaitsReports() && loop.nanoTime() - deadline < 0) {
      loop.after(PAUSE, () -> explainBy(deadline, command, verdict));
      return;
    }
    Optional<Failure> failure = firstFailure.explain(command);
    if (failure.isPresent()) {
      String text = String.join("\n", firstFailure.lastLines());
      int excess = Math.max(0, text.length() - PodOutcome.MAX_BYTES);
      leader.send(new LastLines(failure.get().pod(), text.substring(excess)));
    }
    verdict.accept(failure);
  }
}

package dev.rankwire.cli.logs;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.Outcomes;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.cluster.SelectionWatch;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Follows each of several jobs on a thread of its own. Following takes connections, so it starts
 * only when a job has left its queue.
 */
public record Followers(Jobs jobs, Selection selection) {
  private static final Set<Phase> WAITING = Set.of(Phase.Pending, Phase.Suspended);

  /** Follows one job to its end, and returns whether it could do all that it had to. */
  public interface Follower {
    boolean follow(JobView view) throws IOException, InterruptedException;
  }

  /** {@code whole} is whether every follower could do its work. */
  public record Ending(Outcomes outcomes, boolean whole) {}

  public Ending run(Follower follower, Consumer<Outcomes> onChange) throws InterruptedException {
    Map<String, Thread> threads = new HashMap<>();
    AtomicBoolean whole = new AtomicBoolean(true);
    JobProgress waiting = new JobProgress();
    try (SelectionWatch watch = new SelectionWatch(jobs, selection)) {
      while (true) {
        Outcomes outcomes = new Outcomes(watch.now());
        onChange.accept(outcomes);
        for (SelectionWatch.Member member : outcomes.members()) {
          JobView view = member.view();
          if (view.isObserved() && !WAITING.contains(view.phase())) {
            threads.computeIfAbsent(
                view.resource().getMetadata().getUid(),
                _ ->
                    Thread.ofVirtual()
                        .start(() -> whole.compareAndSet(true, tryTo(follower, view))));
          }
        }
        if (outcomes.allOver()) {
          for (Thread thread : threads.values()) {
            thread.join();
          }
          return new Ending(outcomes, whole.get());
        }
        // With nothing running, the first job's reason to wait stands for all.
        if (threads.isEmpty()) {
          waiting.noteDelays(outcomes.members().getFirst().view());
        }
        watch.awaitChange();
      }
    }
  }

  /** Does not wait, and takes one job after the other. Returns whether all went well. */
  boolean inTurn(Follower follower) {
    boolean whole = true;
    for (HasMetadata job : selection.jobs()) {
      whole &= tryTo(follower, JobView.of(job, List.of()));
    }
    return whole;
  }

  private boolean tryTo(Follower follower, JobView view) {
    try {
      return follower.follow(view);
    } catch (CommandException | IOException | InterruptedException e) {
      Words.remark(view.name() + ": " + e.getMessage());
    } catch (KubernetesClientException e) {
      Words.remark(view.name() + ": " + jobs.explain(e));
    }
    return false;
  }
}

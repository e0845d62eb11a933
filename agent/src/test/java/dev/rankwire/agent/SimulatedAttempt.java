package dev.rankwire.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.link.LocalLink;
import dev.rankwire.agent.link.SimulatedLink;
import dev.rankwire.pmi.protocol.JobShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Two to five pods with pod 0's {@link LeaderAgent}, on one thread, by a clock that only steps. */
final class SimulatedAttempt {
  static final Duration STEP = Duration.ofMillis(50);

  /** By then every pod has dialled, and an undisturbed attempt has started its ranks. */
  static final Duration START_UP = Duration.ofSeconds(2);

  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

  final RandomGenerator random;
  final List<SimulatedPod> pods = new ArrayList<>();

  private long nowNanos;
  private final EventLoop script = new EventLoop(() -> nowNanos);
  private final List<SimulatedLink> links = new ArrayList<>();
  private final List<SimulatedLink> dialled = new ArrayList<>();

  /** Each rank runs for between half of {@code runTime} and all of it. */
  SimulatedAttempt(long seed, Duration runTime) {
    random = new SplittableRandom(seed);
    JobShape shape = new JobShape(random.nextInt(2, 6), 1);
    for (int pod = 0; pod < shape.pods(); pod++) {
      Duration timeToSave = upTo(SimulatedPod.GRACE.multipliedBy(2));
      Duration own = runTime.minus(upTo(runTime.dividedBy(2)));
      pods.add(new SimulatedPod(shape, pod, () -> nowNanos, own, timeToSave));
    }
    SimulatedPod first = pods.getFirst();
    LeaderAgent leader = new LeaderAgent(shape, first.loop);
    LocalLink.join(first.loop, leader.listenerFor(0), first.agent);
    for (SimulatedPod pod : pods.subList(1, pods.size())) {
      SimulatedLink link =
          new SimulatedLink(random, first.loop, leader.listenerFor(pod.index), pod.loop, pod.agent);
      links.add(link);
      at(upTo(START_UP.dividedBy(2)), () -> dialled.add(link));
    }
  }

  Duration upTo(Duration longest) {
    return STEP.multipliedBy(random.nextLong(longest.dividedBy(STEP) + 1));
  }

  SimulatedPod anyPod() {
    return pods.get(random.nextInt(pods.size()));
  }

  SimulatedLink anyLink() {
    return links.get(random.nextInt(links.size()));
  }

  /** All of that pod's links, which for pod 0 is every link. */
  List<SimulatedLink> linksOf(SimulatedPod pod) {
    return pod.index == 0 ? links : List.of(links.get(pod.index - 1));
  }

  /** Before {@link #run} only. */
  void at(Duration time, Runnable event) {
    script.after(time, event);
  }

  /** On the pod's loop, so not once its agent has ended. */
  void at(Duration time, SimulatedPod pod, Consumer<SimulatedPod> event) {
    at(time, () -> pod.loop.post(() -> event.accept(pod)));
  }

  /** Fails unless every agent ends, with no rank left. */
  void run() {
    for (; pods.stream().anyMatch(pod -> !pod.ended); nowNanos += STEP.toNanos()) {
      if (nowNanos > TIME_LIMIT.toNanos()) {
        throw new AssertionError("an agent never ends");
      }
      var _ = script.runReady();
      dialled.forEach(SimulatedLink::step);
      for (SimulatedPod pod : pods) {
        if (!pod.ended && !pod.loop.runReady()) {
          end(pod);
        }
      }
    }
  }

  private void end(SimulatedPod pod) {
    assertThat(pod.anyAlive()).as("pod %d leaves its rank running", pod.index).isFalse();
    pod.ended = true;
    pod.endNanos = nowNanos;
    linksOf(pod)
        .forEach(link -> link.processEnded(pod.loop, pod.agentKilled && random.nextBoolean()));
    // A pod that is still waiting to start may have no link to lose, so it depends on the server.
    for (SimulatedPod other : pods) {
      script.after(
          Duration.ofSeconds(5),
          () -> {
            if (!other.started) {
              other.loop.post(other::stopByServer);
            }
          });
    }
  }
}

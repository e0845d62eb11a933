package dev.rankwire.runtime.testing;

import dev.rankwire.pmi.protocol.SpawnRequest;
import dev.rankwire.pmi.protocol.Survival;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Registry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs a job whose ranks are threads, on the real transports: shared memory inside a pod, and TCP
 * on loopback between pods.
 *
 * <pre>ThreadJob.inPods(0, 0, 1).with("EAGER_LIMIT", "0").run(rank -> ...);</pre>
 */
public final class ThreadJob {
  /** What each rank does. */
  public interface Body<T> {
    void run(T rank) throws Exception;
  }

  /** Thrown by a body to make its rank vanish without finalizing, and without failing the test. */
  public static final class Vanish extends Error {
    private static final long serialVersionUID = 1L;
  }

  private static final long TIMEOUT_SECONDS = Long.getLong("rankwire.test.jobSeconds", 100);
  private static final Object DONE = new Object();

  private final int[] pods;
  private final Map<String, String> environment = new HashMap<>();
  private final Queue<CompletableFuture<Void>> spawned = new ConcurrentLinkedQueue<>();
  private ThreadLauncher launcher = new ThreadLauncher();
  private String parentPort;
  private boolean concurrent;
  private BiConsumer<Bootstrap, Runnable> surroundings = (_, rank) -> rank.run();

  private ThreadJob(int[] pods) {
    this.pods = pods;
    with("TRANSPORTS", "shm,tcp").with("ADDRESS", "127.0.0.1").with("WAIT", "sleep");
  }

  /** So many ranks in one pod. */
  public static ThreadJob of(int ranks) {
    return new ThreadJob(new int[ranks]);
  }

  /** One rank for each number, in the pod that it names. */
  public static ThreadJob inPods(int... podOfRank) {
    return new ThreadJob(podOfRank.clone());
  }

  /** So many ranks, each in its own pod. */
  public static ThreadJob spread(int ranks) {
    return new ThreadJob(IntStream.range(0, ranks).toArray());
  }

  /** Sets a variable, named without {@code RANKWIRE_}. */
  public ThreadJob with(String setting, String value) {
    environment.put("RANKWIRE_" + setting, value);
    return this;
  }

  /** Has {@code surroundings} run each rank on its thread, so that it can bind scoped values. */
  public ThreadJob within(BiConsumer<Bootstrap, Runnable> surroundings) {
    this.surroundings = surroundings;
    return this;
  }

  /** Tells the ranks of each that vanishes, as an agent does in a job that survives. */
  public ThreadJob surviving() {
    environment.put(Survival.VARIABLE, Survival.CONTINUE);
    return this;
  }

  /** Lets several threads call each rank at once. */
  public ThreadJob concurrent() {
    concurrent = true;
    return this;
  }

  /**
   * Lets the ranks spawn. {@code children} runs each new group, which it is given with its ranks in
   * the pods that the first command's arguments name, and this job ends only after them.
   */
  public ThreadJob spawning(Consumer<ThreadJob> children) {
    launcher.onSpawn(
        request -> {
          List<String> words = request.programs().getFirst().words();
          ThreadJob group = inPods(words.stream().skip(1).mapToInt(Integer::parseInt).toArray());
          group.environment.putAll(environment);
          group.launcher = launcher;
          group.surroundings = surroundings;
          group.parentPort = request.presets().get(SpawnRequest.PARENT_PORT);
          spawned.add(
              CompletableFuture.runAsync(
                  () -> children.accept(group), Thread.ofPlatform().daemon()::start));
          return "";
        });
    return this;
  }

  public Registry newRegistry() {
    return new Registry(Map.copyOf(environment));
  }

  /** Starts the ranks, runs the body on each, and finalizes them. */
  public void run(Body<Rank> body) {
    launch(
        bootstrap -> {
          Rank rank = new Rank(bootstrap, newRegistry(), concurrent);
          try {
            body.run(rank);
          } catch (Vanish expected) {
            rank.abandon();
            bootstrap.leave();
            return;
          }
          rank.finish();
        });
  }

  /** Runs the body with nothing but a bootstrap. The first failure of any rank fails the test. */
  public void launch(Body<ThreadBootstrap> body) {
    BlockingQueue<Object> endings = new LinkedBlockingQueue<>();
    List<Thread> threads = new ArrayList<>();
    for (ThreadBootstrap bootstrap : ThreadBootstrap.job(pods)) {
      bootstrap.join(launcher, parentPort);
      String name = "rank " + bootstrap.rank() + " of pods " + Arrays.toString(pods);
      Runnable rank =
          () -> {
            try {
              body.run(bootstrap);
              endings.add(DONE);
            } catch (Throwable failure) {
              endings.add(new AssertionError(name + ": " + failure, failure));
            }
          };
      threads.add(
          Thread.ofPlatform()
              .daemon()
              .name(name)
              .start(() -> surroundings.accept(bootstrap, rank)));
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    for (int ended = 0; ended < pods.length; ended++) {
      Object ending = next(endings, deadline);
      if (ending == null) {
        spawned.forEach(group -> group.getNow(null));
        throw new AssertionError("the job hangs:\n" + stacksOf(threads));
      } else if (ending instanceof AssertionError failure) {
        throw failure;
      }
    }
    while (!spawned.isEmpty()) {
      spawned.remove().join();
    }
  }

  private static Object next(BlockingQueue<Object> endings, long deadline) {
    try {
      return endings.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  private static String stacksOf(List<Thread> threads) {
    return threads.stream()
        .map(
            thread ->
                Arrays.stream(thread.getStackTrace())
                    .map(frame -> "\n    at " + frame)
                    .collect(Collectors.joining("", thread.getName(), "\n")))
        .collect(Collectors.joining());
  }
}

package dev.rankwire.agent.process;

import static java.util.Objects.requireNonNull;

import dev.rankwire.os.Epoll;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Reads many descriptors, using a thread for each only while it has something to read. A rank has
 * four descriptors, which are silent nearly always, and a waiting thread takes 90 KiB.
 */
public final class Readers {
  private static final int EPOLL = SpawnException.unlessFailed("epoll_create1", Epoll.create());
  private static final Map<Integer, Runnable> WAITING = new ConcurrentHashMap<>();

  /** Unbounded, so that a reader that blocks holds up no other. */
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("reader").factory());

  static {
    Thread.ofPlatform().daemon().name("readers").start(Readers::watch);
  }

  private Readers() {}

  /**
   * Runs {@code reader} once, on another thread, when the descriptor has bytes or has ended. The
   * descriptor must stay open until then.
   */
  public static void whenReadable(Descriptor descriptor, Runnable reader) {
    WAITING.put(descriptor.number(), reader);
    if (Epoll.add(EPOLL, descriptor.number()) < 0) {
      // The kernel cannot watch it, or has no room: the reader waits in its read instead.
      wake(descriptor.number());
    }
  }

  private static void watch() {
    while (true) {
      int number = SpawnException.unlessFailed("epoll_wait", Epoll.await(EPOLL));
      SpawnException.unlessFailed("epoll_ctl", Epoll.remove(EPOLL, number));
      wake(number);
    }
  }

  private static void wake(int number) {
    THREADS.execute(requireNonNull(WAITING.remove(number)));
  }
}

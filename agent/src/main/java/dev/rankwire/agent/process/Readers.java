package dev.rankwire.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Lends a thread to a descriptor only while it has something to read. A rank has four descriptors,
 * which are silent nearly always, and a waiting thread takes 90 KiB.
 */
public final class Readers {
  private static final int EPOLL_CTL_ADD = 1;
  private static final int EPOLL_CTL_DEL = 2;
  private static final int EPOLLIN = 1;

  /** In struct epoll_event, whether packed or not, bytes 8 to 11 belong to the caller's data. */
  private static final int DATA_OFFSET = 8;

  private static final int EVENT_INTS = 4;

  private static final int EPOLL = Libc.require("epoll_create1", Libc.O_CLOEXEC);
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
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment event = arena.allocate(JAVA_INT, EVENT_INTS);
      event.set(JAVA_INT, 0, EPOLLIN);
      event.set(JAVA_INT, DATA_OFFSET, descriptor.number());
      if (Libc.call("epoll_ctl", EPOLL, EPOLL_CTL_ADD, descriptor.number(), event.address()) < 0) {
        // The kernel cannot watch it, or has no room: the reader waits in its read instead.
        wake(descriptor.number());
      }
    }
  }

  private static void watch() {
    MemorySegment event = Arena.global().allocate(JAVA_INT, EVENT_INTS);
    while (true) {
      Libc.require("epoll_wait", EPOLL, event.address(), 1, -1);
      int number = event.get(JAVA_INT, DATA_OFFSET);
      Libc.require("epoll_ctl", EPOLL, EPOLL_CTL_DEL, number, event.address());
      wake(number);
    }
  }

  private static void wake(int number) {
    THREADS.execute(requireNonNull(WAITING.remove(number)));
  }
}

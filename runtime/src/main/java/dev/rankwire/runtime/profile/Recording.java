package dev.rankwire.runtime.profile;

import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.pmi.protocol.RankProfile.Sum;
import dev.rankwire.pmi.protocol.Text;
import dev.rankwire.runtime.rank.CallSite;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The running totals of one process. Any thread may add to them. */
final class Recording {
  static final String INIT = "InitThread";
  static final String FINALIZE = "Finalize";

  private static final Set<String> FIRST_CALLS =
      Set.of(INIT, "Session.init", "MPI_Init", "MPI_Init_thread", "MPI_Session_init");
  private static final Set<String> LAST_CALLS = Set.of(FINALIZE, "MPI_Finalize");

  /** Further lines of the program are not told apart. */
  private static final int MAX_SITES = 256;

  /** The outermost call that a thread is in. Those inside it are the runtime's own business. */
  private static final class OpenCall {
    int depth;
    String name = "";
    long since;
  }

  private static final class Total {
    long count;
    long amount;
  }

  private final ThreadLocal<OpenCall> open = ThreadLocal.withInitial(this::newOpenCall);
  private final Map<String, Total> calls = new HashMap<>();
  private final Map<String, Total> slowCalls = new HashMap<>();
  private final Map<Integer, Total> sent = new HashMap<>();
  private final Map<Integer, Total> sizes = new HashMap<>();
  private Runnable onFinalize = () -> {};
  private @Nullable OpenCall initializer;
  private @Nullable Thread initializingThread;
  private volatile long started = System.nanoTime();

  void onFinalize(Runnable action) {
    onFinalize = action;
  }

  /** Starts from nothing, in a rank that {@code thread} has initialized before it had probes. */
  synchronized void restart(Thread thread) {
    initializingThread = thread;
    Stream.of(calls, slowCalls, sent, sizes).forEach(Map::clear);
    started = System.nanoTime();
  }

  /** Whether that thread's calls have come to the probes since {@link #restart}. */
  synchronized boolean seesInitializer() {
    return initializer != null && (initializer.depth > 0 || initializer.since - started > 0);
  }

  void enter(String name) {
    OpenCall call = open.get();
    if (call.depth++ == 0) {
      call.name = name;
      call.since = System.nanoTime();
    }
  }

  void exit() {
    OpenCall call = open.get();
    if (--call.depth > 0) {
      return;
    }
    long nanos = nanosIn(call, System.nanoTime());
    if (FIRST_CALLS.contains(call.name)) {
      start(call);
      return;
    }
    // A stack costs microseconds, which only a slow call can afford.
    add(
        call.name,
        nanos,
        nanos < RankProfile.SLOW_NANOS
            ? null
            : CallSite.withCaller(new Throwable().getStackTrace()).line());
    if (LAST_CALLS.contains(call.name)) {
      onFinalize.run();
    }
  }

  synchronized void sent(int peer, long bytes) {
    add(sent, peer, bytes);
    add(sizes, Long.SIZE - Long.numberOfLeadingZeros(bytes), bytes);
  }

  /** Null before Init. Peers of other worlds have numbers from {@code size}, and are left out. */
  synchronized @Nullable RankProfile profile(int attempt, int size, int rank) {
    if (initializer == null && initializingThread == null) {
      return null;
    }
    long now = System.nanoTime();
    Map<String, Sum> allCalls = sums(calls);
    if (initializer != null && initializer.depth > 0) {
      // A job that is stopped because it hangs has spent its time in this call.
      allCalls.merge(initializer.name, new Sum(1, nanosIn(initializer, now)), Sum::plus);
    }
    Map<Integer, Sum> inWorld = sums(sent);
    inWorld.keySet().removeIf(peer -> peer >= size);
    return new RankProfile(
        attempt, size, rank, now - started, allCalls, sums(slowCalls), inWorld, sums(sizes));
  }

  private long nanosIn(OpenCall call, long now) {
    return Math.min(now - call.since, now - started);
  }

  private synchronized OpenCall newOpenCall() {
    OpenCall call = new OpenCall();
    if (Thread.currentThread().equals(initializingThread)) {
      initializer = call;
    }
    return call;
  }

  private synchronized void start(OpenCall call) {
    if (initializer == null) {
      initializer = call;
      started = System.nanoTime();
    }
  }

  synchronized void add(String call, long nanos, @Nullable String line) {
    add(calls, call, nanos);
    if (line != null) {
      String site = call + " at " + Text.oneLine(line, 100);
      add(
          slowCalls,
          slowCalls.size() < MAX_SITES || slowCalls.containsKey(site) ? site : "elsewhere",
          nanos);
    }
  }

  private static <K> void add(Map<K, Total> totals, K key, long amount) {
    Total total = totals.computeIfAbsent(key, _ -> new Total());
    total.count++;
    total.amount += amount;
  }

  private static <K> Map<K, Sum> sums(Map<K, Total> totals) {
    Map<K, Sum> sums = new HashMap<>();
    totals.forEach((key, total) -> sums.put(key, new Sum(total.count, total.amount)));
    return sums;
  }
}

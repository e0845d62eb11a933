package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.fabric.Gid;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the probes of a pod's ranks have found, in memory that those ranks share. So the paths
 * between two pods are probed once, however many ranks each has.
 *
 * <p>It is a hash table with open addressing. An entry is a path's key, and a word that holds its
 * verdict and the time of that. A path for which there is no room is probed every time.
 */
final class PathVerdicts implements AutoCloseable {
  enum Verdict {
    UNKNOWN,
    BEING_PROBED,
    WORKS,
    DEAD
  }

  private static final List<Verdict> VERDICTS = List.of(Verdict.values());
  private static final int VERDICT_BITS = 2;
  private static final int ENTRIES = 1 << 16;
  private static final int ENTRY_BYTES = 2 * Long.BYTES;
  private static final int MAX_COLLISIONS = 32;

  /** A random word follows the entries, by which a rank knows that it has the right file. */
  private static final long TOKEN = (long) ENTRIES * ENTRY_BYTES;

  /** After this long, a rank that has not finished its probe may be paused or dead. */
  private static final long PROBE_MILLIS = Duration.ofSeconds(30).toMillis();

  /** After this long, a path may have been mended. */
  private static final long DEAD_MILLIS = Duration.ofMinutes(5).toMillis();

  private final Arena arena = Arena.ofShared();
  private final MemoryFile file;
  private final long token = ThreadLocalRandom.current().nextLong();
  private volatile long table;

  PathVerdicts() {
    try {
      file = new MemoryFile();
      table = map(ProcessHandle.current().pid(), file.descriptor(), true);
    } catch (IOException e) {
      throw new TransportException("cannot share memory: " + OpenFileLimit.explain(e), e);
    }
    NativeMemory.putLong(table + TOKEN, token);
  }

  /** What another rank of the pod passes to {@link #useTableAt}. */
  String address() {
    return ProcessHandle.current().pid() + ":" + file.descriptor() + ":" + token;
  }

  void useTableAt(String address) {
    String[] parts = address.split(":", -1);
    try {
      long shared = map(Long.parseLong(parts[0]), Integer.parseInt(parts[1]), false);
      if (NativeMemory.getLong(shared + TOKEN) == Long.parseLong(parts[2])) {
        table = shared;
      }
    } catch (IOException ownerHasEnded) {
      // This rank's own table costs only more probes.
    }
  }

  /**
   * Gives each path's verdict, or null while another link is probing them. If any is {@code
   * UNKNOWN}, the caller must probe those and {@link #record} them. No link is refused on hearsay,
   * so if all are dead, all are unknown again.
   */
  @Nullable List<Verdict> claim(List<RailPath> paths) {
    List<Verdict> verdicts = paths.stream().map(path -> verdictIn(wordOf(path))).toList();
    if (verdicts.stream().allMatch(Verdict.DEAD::equals)) {
      return Collections.nCopies(paths.size(), Verdict.UNKNOWN);
    }
    // Ranks list the paths in different orders, so the lowest key stands for them all.
    Optional<RailPath> first =
        paths.stream()
            .filter(path -> !isSettled(verdicts.get(paths.indexOf(path))))
            .min(Comparator.comparingLong(PathVerdicts::keyOf));
    if (first.isPresent() && !tryClaim(first.get())) {
      return null;
    }
    return verdicts.stream()
        .map(verdict -> isSettled(verdict) ? verdict : Verdict.UNKNOWN)
        .toList();
  }

  /** The path that holds the claim comes last. */
  void record(List<RailPath> paths, Function<RailPath, Verdict> verdicts) {
    for (RailPath path :
        paths.stream().sorted(Comparator.comparingLong(PathVerdicts::keyOf).reversed()).toList()) {
      long place = placeOf(path);
      if (place != 0) {
        NativeMemory.putLongRelease(place, word(verdicts.apply(path)));
      }
    }
  }

  @Override
  public void close() {
    arena.close();
    file.close();
  }

  private long map(long pid, int descriptor, boolean own) throws IOException {
    return MemoryFile.map(pid, descriptor, TOKEN + Long.BYTES, own, arena);
  }

  private boolean tryClaim(RailPath path) {
    long place = placeOf(path);
    if (place == 0) {
      return true;
    }
    long word = NativeMemory.getLongAcquire(place);
    return verdictIn(word) == Verdict.UNKNOWN
        && NativeMemory.compareAndSetLong(place, word, word(Verdict.BEING_PROBED));
  }

  private long wordOf(RailPath path) {
    long place = placeOf(path);
    return place == 0 ? 0 : NativeMemory.getLongAcquire(place);
  }

  /** The address of the path's word, or 0 if there is no room for it. */
  private long placeOf(RailPath path) {
    long key = keyOf(path);
    for (int step = 0; step < MAX_COLLISIONS; step++) {
      long entry = table + (((key >>> Integer.SIZE) + step) % ENTRIES) * ENTRY_BYTES;
      if (NativeMemory.compareAndSetLong(entry, 0, key)
          || NativeMemory.getLongAcquire(entry) == key) {
        return entry + Long.BYTES;
      }
    }
    return 0;
  }

  private static boolean isSettled(Verdict verdict) {
    return verdict == Verdict.WORKS || verdict == Verdict.DEAD;
  }

  /** Never 0. */
  private static long keyOf(RailPath path) {
    Gid own = path.gids().ownGid();
    Gid peer = path.gids().peerGid();
    long key = path.mtu();
    for (long part : new long[] {own.index(), own.high(), own.low(), peer.high(), peer.low()}) {
      key = new SplittableRandom(key ^ part).nextLong();
    }
    return key | 1;
  }

  private static long word(Verdict verdict) {
    return millis() << VERDICT_BITS | VERDICTS.indexOf(verdict);
  }

  private static Verdict verdictIn(long word) {
    Verdict verdict = VERDICTS.get((int) word & ((1 << VERDICT_BITS) - 1));
    long age = millis() - (word >> VERDICT_BITS);
    boolean stale =
        (verdict == Verdict.BEING_PROBED && age > PROBE_MILLIS)
            || (verdict == Verdict.DEAD && age > DEAD_MILLIS);
    return stale ? Verdict.UNKNOWN : verdict;
  }

  /** On Linux this clock is the same in every process. */
  private static long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}

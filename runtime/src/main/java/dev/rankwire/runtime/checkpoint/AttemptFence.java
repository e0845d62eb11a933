package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.bootstrap.KernelRandom;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.FileHandle;
import dev.rankwire.runtime.io.Folders;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Keeps earlier attempts from changing a folder of checkpoints. Each attempt makes all its changes
 * through a subfolder of its own, the owner folder.
 *
 * <p>A commit renames out of the owner folder, and a prune renames into it. A later attempt removes
 * the owner folder, and from then on the file system itself refuses both. No check precedes them,
 * so an attempt may be frozen at any instruction for any time. Nothing is locked, so a dead one
 * holds nobody up.
 *
 * <p>Attempts are ordered by when they started, by the file system's clock. Attempt numbers and
 * UIDs cannot order two runs of a job, and the nodes' clocks need not agree.
 *
 * @param started when the attempt started at the earliest, in milliseconds since 1970
 * @param token random, so that no owner folder's name is ever used twice
 */
record AttemptFence(Path folder, long started, long token) {
  private static final String OWNER_PREFIX = "owner-";
  private static final Pattern OWNER_NAME =
      Pattern.compile(OWNER_PREFIX + "\\d{1,18}-\\p{XDigit}{16}");
  private static final String CLOCK = ".rankwire-clock";

  /**
   * How far a file's time may lag: a late tick of the kernel, and two seconds if it has no
   * fraction.
   */
  private static final long FINE_LAG_MILLIS = 500;

  private static final long COARSE_LAG_MILLIS = 2500;

  /**
   * A living owner adds to its owner folder once for each save, so it cannot win this race for
   * long.
   */
  private static final int MAX_EVICTION_ROUNDS = 100;

  /**
   * Takes the folder, which is created if need be, from every earlier attempt.
   *
   * <p>The start is given as a span of {@link System#nanoTime}. Those of all an attempt's ranks
   * overlap, so none of them takes another for a later attempt.
   *
   * @param joiningNanos when this rank began to join
   * @param startedNanos when it knew that all had joined
   * @throws MpiFailure if a later attempt has it
   */
  static AttemptFence take(Path folder, long joiningNanos, long startedNanos) {
    Folders.createAll(folder);
    long ageBefore = millisSince(startedNanos);
    Instant now = clockOf(folder);
    long ageAfter = millisSince(joiningNanos) + 1;
    boolean coarse = now.equals(now.truncatedTo(ChronoUnit.SECONDS));
    long latestNow = now.toEpochMilli() + (coarse ? COARSE_LAG_MILLIS : FINE_LAG_MILLIS);
    AttemptFence fence =
        new AttemptFence(folder, Math.max(0, now.toEpochMilli() - ageAfter), random());

    // Of two attempts that make their owner folders and then look, at least one sees the other.
    Folders.create(fence.ownerFolder());
    List<AttemptFence> others = fence.others();
    // A start in the future means that the clock was put back, which must not bar every attempt.
    long latestPlausibleStart = latestNow + millisSince(startedNanos) - ageBefore;
    if (others.stream()
        .anyMatch(
            other ->
                other.started > latestNow - ageBefore && other.started <= latestPlausibleStart)) {
      boolean _ = Folders.removeIfEmpty(fence.ownerFolder());
      throw fence.superseded();
    }
    fence.runFenced(
        () -> {
          others.forEach(fence::evict);
          Folders.sync(folder);
        });
    return fence;
  }

  static long random() {
    return KernelRandom.nextLong();
  }

  Path ownerFolder() {
    return folder.resolve(OWNER_PREFIX + started + "-" + HexFormat.of().toHexDigits(token));
  }

  /** Runs work in the owner folder. If a later attempt has removed that, the error says so. */
  void runFenced(Runnable work) {
    try {
      work.run();
    } catch (MpiFailure e) {
      throw e.errorClass() == ErrorClass.NO_SUCH_FILE && Files.isDirectory(folder)
          ? superseded()
          : e;
    }
  }

  /** Moves a file or checkpoint into the owner folder, to be deleted, unless it is already gone. */
  void discard(Path path) {
    try {
      Folders.rename(
          path, ownerFolder().resolve("discarded-" + HexFormat.of().toHexDigits(random())));
    } catch (MpiFailure e) {
      if (e.errorClass() != ErrorClass.NO_SUCH_FILE || Files.exists(path)) {
        throw e;
      }
    }
  }

  /**
   * Gives a checkpoint a name that nothing reads or deletes, and returns it. The path leads through
   * the owner folder, so a superseded attempt fails, but never ends there, where a kill would leave
   * it to be deleted.
   */
  Path setAside(Path path) {
    String name = "set-aside-" + path.getFileName() + "-" + HexFormat.of().toHexDigits(random());
    Folders.rename(path, ownerFolder().resolve("..").resolve(name));
    return folder.resolve(name);
  }

  /** Deletes all that the owner folder holds. */
  void emptyOwnerFolder() {
    for (String name : Folders.list(ownerFolder())) {
      Folders.removeAll(ownerFolder().resolve(name));
    }
  }

  /** Its unfinished checkpoint is renamed whole, so that either its commit or this fails. */
  private void evict(AttemptFence other) {
    for (int round = 0; !Folders.removeIfEmpty(other.ownerFolder()); round++) {
      if (round == MAX_EVICTION_ROUNDS) {
        throw new MpiFailure(
            ErrorClass.FILE_IN_USE,
            "cannot remove '" + other.ownerFolder() + "': it does not stay empty");
      }
      for (String name : other.ownedNames()) {
        discard(other.ownerFolder().resolve(name));
      }
    }
  }

  private List<String> ownedNames() {
    try {
      return Folders.list(ownerFolder());
    } catch (MpiFailure e) {
      if (e.errorClass() == ErrorClass.NO_SUCH_FILE) {
        return List.of();
      }
      throw e;
    }
  }

  private List<AttemptFence> others() {
    return Folders.list(folder).stream()
        .filter(OWNER_NAME.asMatchPredicate())
        .map(name -> name.split("-", -1))
        .map(
            word ->
                new AttemptFence(
                    folder, Long.parseLong(word[1]), Long.parseUnsignedLong(word[2], 16)))
        .filter(other -> !other.equals(this))
        .toList();
  }

  private MpiFailure superseded() {
    return new MpiFailure(
        ErrorClass.FILE_IN_USE,
        "this attempt is superseded: a later one has opened the checkpoints in '%s'. If that is another job, give each job a folder of its own."
            .formatted(folder));
  }

  private static Instant clockOf(Path folder) {
    Path clock = folder.resolve(CLOCK);
    try (FileHandle file = FileHandle.toWrite(clock.toString());
        Arena arena = Arena.ofConfined()) {
      file.write(0, arena.allocateFrom("\n").address(), 1);
    }
    return Folders.lastModified(clock);
  }

  private static long millisSince(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
  }
}

package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.io.Folders;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The committed checkpoints of a folder, numbered from 1. Only rank 0 lists and changes them. */
final class Shelf {
  static final long NONE = 0;

  private static final int KEPT = 2;
  private static final String PREFIX = "checkpoint-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{10}|[1-9]\\d{10,17})");

  private final Claim claim;

  /** These do not count among the last two, or a sound one would be pruned in their place. */
  private final Set<Long> damaged = new HashSet<>();

  Shelf(Claim claim) {
    this.claim = claim;
  }

  Path pathOf(long number) {
    return claim.folder().resolve(PREFIX + String.format(Locale.ROOT, "%010d", number));
  }

  /** The highest number below {@code bound}, or {@link #NONE}. */
  long newestBelow(long bound) {
    return newestFirst().stream().filter(number -> number < bound).findFirst().orElse(NONE);
  }

  void noteDamaged(long number) {
    damaged.add(number);
  }

  /** Makes a finished folder in the claim's home the newest checkpoint, atomically and durably. */
  long commit(Path draft) {
    long number = newestBelow(Long.MAX_VALUE) + 1;
    Folders.sync(draft);
    Folders.rename(draft, pathOf(number));
    Folders.sync(claim.folder());
    damaged.remove(number);
    return number;
  }

  /** Each goes whole, so that a kill leaves no half of one behind. */
  void prune() {
    int kept = 0;
    for (long number : newestFirst()) {
      if (damaged.contains(number) || ++kept > KEPT) {
        claim.discard(pathOf(number));
      }
    }
    claim.sweep();
  }

  private List<Long> newestFirst() {
    return Folders.list(claim.folder()).stream()
        .filter(NAME.asMatchPredicate())
        .map(name -> Long.valueOf(name.substring(PREFIX.length())))
        .sorted()
        .toList()
        .reversed();
  }
}

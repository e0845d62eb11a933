package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.io.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The committed checkpoints of a folder, numbered from 1. Only rank 0 lists and changes them. */
final class CommittedCheckpoints {
  static final long NONE = 0;

  private static final int KEPT = 2;
  private static final String PREFIX = "checkpoint-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{10}|[1-9]\\d{10,17})");

  private final AttemptFence fence;

  /** Whether each checkpoint that this attempt wrote or examined is valid. */
  private final Map<Long, Boolean> validity = new HashMap<>();

  /** The checkpoints as the last commit left them, newest first. */
  private List<Long> committed = List.of();

  CommittedCheckpoints(AttemptFence fence) {
    this.fence = fence;
  }

  Path pathOf(long number) {
    return fence.folder().resolve(PREFIX + String.format(Locale.ROOT, "%010d", number));
  }

  /** The highest number below {@code bound}, or {@link #NONE}. */
  long newestBelow(long bound) {
    return newestFirst().stream().filter(number -> number < bound).findFirst().orElse(NONE);
  }

  void setValid(long number, boolean valid) {
    validity.put(number, valid);
  }

  /** A checkpoint that must be examined before {@link #prune}, or {@link #NONE}. */
  long nextUnverified() {
    return committed.stream().filter(n -> !validity.containsKey(n)).findFirst().orElse(NONE);
  }

  /**
   * Renames a finished draft from the owner folder to be the newest checkpoint, atomically and
   * durably.
   */
  long commit(Path draft) {
    List<Long> numbers = new ArrayList<>(newestFirst());
    long number = (numbers.isEmpty() ? NONE : numbers.getFirst()) + 1;
    Folders.sync(draft);
    Folders.rename(draft, pathOf(number));
    Folders.sync(fence.folder());
    numbers.addFirst(number);
    committed = numbers;
    validity.keySet().retainAll(numbers);
    setValid(number, true);
    return number;
  }

  /**
   * Deletes all but the last two valid checkpoints, and sets aside those that are not valid. Each
   * is removed by one rename, so that a kill leaves no half of one behind. Only a commit is
   * followed by this, so a folder that had a checkpoint never looks like a first start.
   */
  void prune(Consumer<String> warn) {
    int kept = 0;
    for (long number : committed) {
      Path checkpoint = pathOf(number);
      if (!validity.getOrDefault(number, false)) {
        Path aside = fence.setAside(checkpoint);
        warn.accept(
            "'%s' cannot be restored by this job, and was moved to '%s'. Delete it when you do not need it."
                .formatted(checkpoint, aside));
      } else if (++kept > KEPT) {
        fence.discard(checkpoint);
      }
    }
    fence.emptyOwnerFolder();
  }

  private List<Long> newestFirst() {
    return Folders.list(fence.folder()).stream()
        .filter(NAME.asMatchPredicate())
        .map(name -> Long.valueOf(name.substring(PREFIX.length())))
        .sorted()
        .toList()
        .reversed();
  }
}

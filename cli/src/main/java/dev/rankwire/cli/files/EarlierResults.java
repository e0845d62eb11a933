package dev.rankwire.cli.files;

import dev.rankwire.agent.files.TransferException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The only copy of what earlier attempts left. It is kept until a later attempt has given the same
 * result, since that attempt may never start, or lose its pods.
 */
final class EarlierResults {
  private record Kept(int attempt, ResultFolder folder) {}

  private final Map<FetchPath, Kept> kept = new LinkedHashMap<>();
  private final Consumer<String> notes;

  EarlierResults(Consumer<String> notes) {
    this.notes = notes;
  }

  /** Takes over the folders of an attempt that another has followed. */
  void keep(int attempt, List<ResultFolder> folders) {
    for (ResultFolder folder : folders) {
      if (folder.isEmpty()) {
        folder.discard();
      } else {
        giveWayTo(List.of(folder));
        kept.put(folder.path(), new Kept(attempt, folder));
      }
    }
  }

  /** Discards the results that these folders have too. */
  void giveWayTo(List<ResultFolder> later) {
    for (ResultFolder folder : later) {
      Kept replaced = folder.isEmpty() ? null : kept.remove(folder.path());
      if (replaced != null) {
        replaced.folder().discard();
      }
    }
  }

  /** Puts what is left in place. */
  void commit() {
    for (Kept each : kept.values()) {
      notes.accept(
          "the last %s to arrive is that of attempt %d"
              .formatted(each.folder().path().remote(), each.attempt()));
      try {
        each.folder().commit();
      } catch (TransferException e) {
        notes.accept(String.valueOf(e.getMessage()));
      }
    }
    kept.clear();
  }
}

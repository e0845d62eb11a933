package dev.rankwire.agent.pmix;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.PmiWire;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Values of any length in the job's key space, for all its process groups. A key holds "POD VERSION
 * PIECES " and the first piece. The other pieces have keys of their own that are never used again,
 * so a reader never mixes two versions.
 */
final class LongValues {
  /** The space keeps these keys apart from any that PMI-1 can carry. */
  private static final String PREFIX = "x ";

  private static final int PIECE = PmiWire.MAX_VALUE_LENGTH - 32;

  private final EventLoop loop;
  private final KeyClient keys;
  private final int pod;
  private final long share;
  private final Consumer<String> onFull;
  private long used;
  private int versions;

  LongValues(EventLoop loop, KeyClient keys, int pod, int pods, Consumer<String> onFull) {
    this.loop = loop;
    this.keys = keys;
    this.pod = pod;
    this.onFull = onFull;
    share = KeySpace.MAX_BYTES / pods;
  }

  /** Puts nothing if that would exceed this pod's share of the key space. */
  void put(String key, String value) {
    int pieces = Math.max(1, Math.ceilDiv(value.length(), PIECE));
    used += value.length() + (long) pieces * (KeySpace.ENTRY_BYTES + PmiWire.MAX_KEY_LENGTH);
    if (used > share) {
      onFull.accept(
          "has given PMIx more than %d KiB, which is its share of the job's %d MiB"
              .formatted(share >> 10, KeySpace.MAX_BYTES >> 20));
      return;
    }
    String version = pod + " " + versions++;
    for (int piece = 1; piece < pieces; piece++) {
      keys.put(PREFIX + version + " " + piece, pieceOf(value, piece));
    }
    keys.put(PREFIX + key, version + " " + pieces + " " + pieceOf(value, 0));
  }

  /** Waits until some pod has put the key. */
  void await(String key, Consumer<String> asker) {
    await(key, 0, asker, () -> {});
  }

  void await(String key, int timeoutSeconds, Consumer<String> asker, Runnable onTimeout) {
    awaitPiece(
        key,
        timeoutSeconds,
        first -> {
          String[] fields = first.split(" ", 4);
          Gathering rest =
              new Gathering(
                  Integer.parseInt(fields[2]) - 1,
                  pieces -> asker.accept(fields[3] + String.join("", pieces)));
          for (int i = 0; i < rest.size(); i++) {
            awaitPiece(fields[0] + " " + fields[1] + " " + (i + 1), 0, rest.part(i), () -> {});
          }
        },
        onTimeout);
  }

  void awaitAll(List<String> all, Consumer<List<String>> asker) {
    Gathering values = new Gathering(all.size(), asker);
    for (int i = 0; i < all.size(); i++) {
      await(all.get(i), values.part(i));
    }
  }

  /** The PMI server lacks the keys of a pod that cannot reach it, and pod 0 never does. */
  private void awaitPiece(String key, int seconds, Consumer<String> asker, Runnable onTimeout) {
    Poll.start(
        loop,
        seconds,
        poll -> {
          Consumer<Optional<String>> reader = found -> found.ifPresentOrElse(asker, poll::again);
          if (poll.isFirst()) {
            keys.get(PREFIX + key, reader);
          } else {
            keys.getFromLeader(PREFIX + key, reader);
          }
        },
        onTimeout);
  }

  private static String pieceOf(String value, int piece) {
    return value.substring(piece * PIECE, Math.min(value.length(), (piece + 1) * PIECE));
  }
}

package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's key space, within the memory that all attempts share. One that outgrows what is left
 * is dropped and answers nothing more, which sends its agents to the copy in pod 0.
 */
final class BudgetedKeys {
  static final long SERVER_BYTES = 32L * 1024 * 1024;

  /** Never dropped, since agents cannot find pod 0 without the server. */
  static final long GUARANTEED_BYTES = 16L * 1024;

  private final AtomicLong serverBytes;
  private @Nullable KeySpace keys;

  BudgetedKeys(KeySpace keys, AtomicLong serverBytes) {
    this.keys = keys;
    this.serverBytes = serverBytes;
  }

  void accept(int pod, LinkMessage message) {
    KeySpace held = keys;
    if (held != null) {
      long before = held.bytes();
      held.accept(pod, message);
      long growth = held.bytes() - before;
      if (serverBytes.addAndGet(growth) > SERVER_BYTES
          && growth > 0
          && held.bytes() > GUARANTEED_BYTES) {
        drop();
      }
    }
  }

  void drop() {
    if (keys != null) {
      serverBytes.addAndGet(-keys.bytes());
      keys = null;
    }
  }
}

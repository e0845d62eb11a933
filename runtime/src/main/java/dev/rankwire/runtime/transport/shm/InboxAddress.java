package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.NativeMemory;
import org.jspecify.annotations.Nullable;

/** How to open a rank's inbox, and the token, never zero, that shows it to be the right one. */
record InboxAddress(long pid, int descriptor, long token) {
  static final int BYTES = 24;

  private static final long DESCRIPTOR = 8;
  private static final long TOKEN = 16;

  static InboxAddress parse(String text) {
    String[] fields = text.split("/", -1);
    return new InboxAddress(
        Long.parseLong(fields[0]), Integer.parseInt(fields[1]), Long.parseLong(fields[2]));
  }

  /** What {@link #writeTo} left in shared memory, or null if it has not been called. */
  static @Nullable InboxAddress readFrom(long slot) {
    long token = NativeMemory.getLongAcquire(slot + TOKEN);
    return token == 0
        ? null
        : new InboxAddress(
            NativeMemory.getLong(slot), NativeMemory.getInt(slot + DESCRIPTOR), token);
  }

  String format() {
    return pid + "/" + descriptor + "/" + token;
  }

  void writeTo(long slot) {
    NativeMemory.putLong(slot, pid);
    NativeMemory.putInt(slot + DESCRIPTOR, descriptor);
    NativeMemory.putLongRelease(slot + TOKEN, token);
  }
}

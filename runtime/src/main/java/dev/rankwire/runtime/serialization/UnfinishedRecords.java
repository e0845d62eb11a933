package dev.rankwire.runtime.serialization;

import java.io.ObjectStreamConstants;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records whose components are being read. Such a record does not exist yet, and a stream would
 * give null for a reference back to it. It tells only its filter that it has read a reference, so
 * the handle is taken from the stream's last bytes.
 */
final class UnfinishedRecords {
  private static final int REFERENCE_BYTES = 1 + Integer.BYTES;

  private final ByteBuffer stream;
  private final Map<Integer, Class<?>> byHandle = new HashMap<>();
  private int lastHandle;

  UnfinishedRecords(ByteBuffer stream) {
    this.stream = stream;
  }

  /** The record's class, if the bytes before {@code end} are a reference to an unfinished one. */
  @Nullable Class<?> referredToAt(long end) {
    int start = (int) end - REFERENCE_BYTES;
    if (start < 0 || stream.get(start) != ObjectStreamConstants.TC_REFERENCE) {
      return null;
    }
    lastHandle = stream.getInt(start + 1);
    return byHandle.get(lastHandle);
  }

  /** Call it just after reading a reference to the record. Returns what to {@link #finish}. */
  int begin(Class<?> type) {
    byHandle.put(lastHandle, type);
    return lastHandle;
  }

  void finish(int handle) {
    byHandle.remove(handle);
  }
}

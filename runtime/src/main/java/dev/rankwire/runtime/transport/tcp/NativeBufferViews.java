package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.NativeMemory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Presents native memory to a channel as a ByteBuffer. It reuses a few very large views, so that
 * nothing is allocated.
 */
final class NativeBufferViews {
  private static final long STEP = 1L << 30;

  /** A program's buffers lie in a few neighbouring gibibytes, if not in one. */
  private static final int KEPT = 8;

  private final @Nullable ByteBuffer[] views = new ByteBuffer[KEPT];
  private final long[] bases = new long[KEPT];

  /** A buffer whose remaining bytes are this range, of at most half a gibibyte. */
  ByteBuffer on(long address, int length) {
    int slot = (int) (address / STEP % KEPT);
    long base = address & -STEP;
    ByteBuffer view = views[slot];
    if (view == null || bases[slot] != base) {
      view = NativeMemory.ALL.asSlice(base, STEP + STEP / 2).asByteBuffer();
      views[slot] = view;
      bases[slot] = base;
    }
    int from = (int) (address - base);
    return view.limit(from + length).position(from);
  }
}

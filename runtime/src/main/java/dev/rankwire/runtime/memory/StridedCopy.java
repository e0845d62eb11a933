package dev.rankwire.runtime.memory;

import dev.rankwire.runtime.jit.CompilationRoot;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Copies equal runs that lie evenly apart, between a buffer and native memory. Each common length
 * has a loop of its own, which serves both directions and every kind of buffer, so the JIT compiles
 * it once whatever datatypes a program has.
 */
@SuppressWarnings("ReachabilityFenceUsage") // A copy that throws has stopped using the buffer.
public final class StridedCopy {
  private StridedCopy() {}

  /**
   * Copies {@code runs} of {@code bytes} each, in their order. They lie {@code stride} apart from a
   * displacement of the buffer, and {@code step} apart from the address.
   */
  public static void copy(
      Region buffer,
      boolean pack,
      long displacement,
      long stride,
      long address,
      long step,
      long bytes,
      int runs) {
    copyRows(buffer, pack, displacement, stride, address, step, bytes, runs, 0, 0, 1);
  }

  /** As {@link #copy}, for each of several rows that lie evenly apart too. */
  @CompilationRoot
  public static void copyRows(
      Region buffer,
      boolean pack,
      long displacement,
      long stride,
      long address,
      long step,
      long bytes,
      int runs,
      long rowStride,
      long rowStep,
      int rows) {
    Object heap = buffer.heap();
    Object from = pack ? heap : null;
    Object to = pack ? null : heap;
    long fromStride = pack ? stride : step;
    long toStride = pack ? step : stride;
    for (; rows > 0; rows--, displacement += rowStride, address += rowStep) {
      long fromAt = pack ? buffer.origin() + displacement : address;
      long toAt = pack ? address : buffer.origin() + displacement;
      if (buffer.needsSegments()) {
        for (int i = 0; i < runs; i++) {
          buffer.copyRaw(pack, displacement + i * stride, address + i * step, bytes);
        }
      } else if (bytes == Long.BYTES) {
        longs(from, fromAt, fromStride, to, toAt, toStride, runs);
      } else if (bytes == Integer.BYTES) {
        ints(from, fromAt, fromStride, to, toAt, toStride, runs);
      } else if (bytes == 1) {
        bytes(from, fromAt, fromStride, to, toAt, toStride, runs);
      } else if (bytes > Long.BYTES && bytes <= 2 * Long.BYTES) {
        pairs(from, fromAt, fromStride, to, toAt, toStride, runs, bytes - Long.BYTES);
      } else {
        blocks(from, fromAt, fromStride, to, toAt, toStride, runs, bytes);
      }
    }
    Reference.reachabilityFence(buffer);
  }

  private static void longs(
      @Nullable Object from,
      long fromAt,
      long fromStride,
      @Nullable Object to,
      long toAt,
      long toStride,
      int runs) {
    for (int i = 0; i < runs; i++, fromAt += fromStride, toAt += toStride) {
      Unchecked.putLong(to, toAt, Unchecked.getLong(from, fromAt));
    }
  }

  private static void ints(
      @Nullable Object from,
      long fromAt,
      long fromStride,
      @Nullable Object to,
      long toAt,
      long toStride,
      int runs) {
    for (int i = 0; i < runs; i++, fromAt += fromStride, toAt += toStride) {
      Unchecked.putInt(to, toAt, Unchecked.getInt(from, fromAt));
    }
  }

  private static void bytes(
      @Nullable Object from,
      long fromAt,
      long fromStride,
      @Nullable Object to,
      long toAt,
      long toStride,
      int runs) {
    for (int i = 0; i < runs; i++, fromAt += fromStride, toAt += toStride) {
      Unchecked.putByte(to, toAt, Unchecked.getByte(from, fromAt));
    }
  }

  /** Each run is two words, which may overlap. */
  private static void pairs(
      @Nullable Object from,
      long fromAt,
      long fromStride,
      @Nullable Object to,
      long toAt,
      long toStride,
      int runs,
      long second) {
    for (int i = 0; i < runs; i++, fromAt += fromStride, toAt += toStride) {
      Unchecked.putLong(to, toAt, Unchecked.getLong(from, fromAt));
      Unchecked.putLong(to, toAt + second, Unchecked.getLong(from, fromAt + second));
    }
  }

  private static void blocks(
      @Nullable Object from,
      long fromAt,
      long fromStride,
      @Nullable Object to,
      long toAt,
      long toStride,
      int runs,
      long bytes) {
    for (int i = 0; i < runs; i++, fromAt += fromStride, toAt += toStride) {
      Unchecked.copy(from, fromAt, to, toAt, bytes);
    }
  }
}

package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.transport.verbs.rail.Lane;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * How a rank tells a peer of memory. All of one rank's descriptors have one length, so their arrays
 * can be reused.
 *
 * <pre>
 * registered memory:   0 size   8 address   16 whether it takes atomics   20 a key for each rail
 * a staged target:     0 size   8 zero      16 the target's number
 * </pre>
 */
final class Descriptor {
  private static final int SIZE = 0;
  private static final int ADDRESS = 8;
  private static final int TAG = 16;
  private static final int KEYS = 20;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private Descriptor() {}

  static byte[] allocate(int rails) {
    return new byte[KEYS + Integer.BYTES * rails];
  }

  static void describe(byte[] descriptor, long size, long address, int tag) {
    LONG.set(descriptor, SIZE, size);
    LONG.set(descriptor, ADDRESS, address);
    INT.set(descriptor, TAG, tag);
  }

  static void putKey(byte[] descriptor, int rail, int key) {
    INT.set(descriptor, KEYS + Integer.BYTES * rail, key);
  }

  /** Whether it has a key for the lane, and so all the other fields. */
  static boolean serves(byte[] descriptor, Lane lane) {
    return keyPosition(lane) + Integer.BYTES <= descriptor.length;
  }

  static long size(byte[] descriptor) {
    return (long) LONG.get(descriptor, SIZE);
  }

  static long address(byte[] descriptor) {
    return (long) LONG.get(descriptor, ADDRESS);
  }

  static int tag(byte[] descriptor) {
    return (int) INT.get(descriptor, TAG);
  }

  static int key(byte[] descriptor, Lane lane) {
    return (int) INT.get(descriptor, keyPosition(lane));
  }

  private static int keyPosition(Lane lane) {
    return KEYS + Integer.BYTES * lane.path.gids().peerPort();
  }
}

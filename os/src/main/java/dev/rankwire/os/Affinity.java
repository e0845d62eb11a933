package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** The CPUs on which the calling thread may run. A process that it starts inherits them. */
public final class Affinity {
  /** For 8,192 CPUs, the most that Linux can be built for. */
  private static final int MASK_BYTES = 1024;

  private static final NativeFunction GET_AFFINITY = NativeFunction.inLibc("sched_getaffinity");
  private static final NativeFunction SET_AFFINITY = NativeFunction.inLibc("sched_setaffinity");

  private Affinity() {}

  /** Empty if the kernel will not tell. */
  public static BitSet get() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
      GET_AFFINITY.callInt(0, MASK_BYTES, mask.address());
      return BitSet.valueOf(mask.toArray(JAVA_BYTE));
    }
  }

  /** Returns whether the kernel agreed. It leaves out any CPU that the cpuset lacks. */
  public static boolean set(BitSet cpus) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
      byte[] bytes = cpus.toByteArray();
      MemorySegment.copy(bytes, 0, mask, JAVA_BYTE, 0, bytes.length);
      return SET_AFFINITY.callInt(0, MASK_BYTES, mask.address()) == 0;
    }
  }
}

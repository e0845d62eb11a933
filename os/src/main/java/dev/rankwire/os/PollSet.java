package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** Descriptors that one thread waits for together, as an array of {@code struct pollfd}. */
public final class PollSet {
  public static final int POLLIN = 1;
  public static final int POLLOUT = 4;

  private static final int POLLFD_BYTES = 8;

  /** Of two shorts, the events wanted and those found, which are read as one little-endian int. */
  private static final int EVENTS_OFFSET = 4;

  private static final int TIMESPEC_BYTES = 16;

  private static final NativeFunction POLL = NativeFunction.inLibc("poll");
  private static final NativeFunction PPOLL = NativeFunction.inLibc("ppoll");

  private final MemorySegment entries;
  private final long timeout;
  private final int size;

  /** The set lasts as long as the allocator's memory. */
  public PollSet(SegmentAllocator allocator, int events, int... descriptors) {
    size = descriptors.length;
    entries = allocator.allocate((long) POLLFD_BYTES * size, Integer.BYTES);
    timeout = allocator.allocate(TIMESPEC_BYTES, Long.BYTES).address();
    for (int i = 0; i < size; i++) {
      entries.set(JAVA_INT, (long) POLLFD_BYTES * i, descriptors[i]);
      entries.set(JAVA_INT, (long) POLLFD_BYTES * i + EVENTS_OFFSET, events);
    }
  }

  /** Waits for one descriptor, for ever if {@code millis} is -1. Returns 0 if the time ran out. */
  public static int poll(int descriptor, int events, int millis) {
    try (Arena arena = Arena.ofConfined()) {
      return POLL.callInt(new PollSet(arena, events, descriptor).entries.address(), 1, millis);
    }
  }

  /** Returns whether any descriptor is ready. A signal ends the wait. It allocates nothing. */
  public boolean await(long nanos) {
    Pointers.writeTimespec(timeout, nanos);
    return (int) PPOLL.callIgnoringErrno(entries.address(), size, timeout, 0, 0, 0) > 0;
  }

  /** Whether the last successful wait found an event on the descriptor at this index. */
  public boolean isReady(int index) {
    return entries.get(JAVA_INT, (long) POLLFD_BYTES * index + EVENTS_OFFSET) >>> Short.SIZE != 0;
  }
}

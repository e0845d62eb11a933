package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Waits for input on a set of descriptors that other threads may change meanwhile. */
public final class Epoll {
  private static final int EPOLL_CLOEXEC = 0x80000;
  private static final int EPOLL_CTL_ADD = 1;
  private static final int EPOLL_CTL_DEL = 2;
  private static final int EPOLLIN = 1;

  /** In struct epoll_event, whether packed or not, bytes 8 to 11 belong to the caller's data. */
  private static final int DATA_OFFSET = 8;

  private static final int EVENT_BYTES = 16;

  private static final NativeFunction CREATE = NativeFunction.inLibc("epoll_create1");
  private static final NativeFunction CONTROL = NativeFunction.inLibc("epoll_ctl");
  private static final NativeFunction WAIT = NativeFunction.inLibc("epoll_wait");

  private Epoll() {}

  /** Returns the descriptor of an empty set, which no child inherits. */
  public static int create() {
    return CREATE.callInt(EPOLL_CLOEXEC);
  }

  public static int add(int epoll, int descriptor) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment event = arena.allocate(EVENT_BYTES, Long.BYTES);
      event.set(JAVA_INT, 0, EPOLLIN);
      event.set(JAVA_INT, DATA_OFFSET, descriptor);
      return CONTROL.callInt(epoll, EPOLL_CTL_ADD, descriptor, event.address());
    }
  }

  public static int remove(int epoll, int descriptor) {
    return CONTROL.callInt(epoll, EPOLL_CTL_DEL, descriptor, 0);
  }

  /** Waits until a descriptor of the set has input or has ended, and returns that descriptor. */
  public static int await(int epoll) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment event = arena.allocate(EVENT_BYTES, Long.BYTES);
      int result = WAIT.callInt(epoll, event.address(), 1, -1);
      return result < 0 ? result : event.get(JAVA_INT, DATA_OFFSET);
    }
  }
}

package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A limit that {@code ulimit} shows. */
public enum ResourceLimit {
  /** The JVM raises the soft limit to the hard one as it starts, and children inherit that. */
  OPEN_FILES(ResourceLimit.RLIMIT_NOFILE),
  /** In bytes. */
  LOCKED_MEMORY(ResourceLimit.RLIMIT_MEMLOCK);

  /** The last sentence of an error that {@link #OPEN_FILES} has caused. */
  public static final String HOW_TO_RAISE_OPEN_FILES =
      "Raise `ulimit -n`, or in a pod LimitNOFILE for the container runtime.";

  private static final int RLIMIT_NOFILE = 7;
  private static final int RLIMIT_MEMLOCK = 8;

  private static final NativeFunction GETRLIMIT = NativeFunction.inLibc("getrlimit");
  private static final NativeFunction SETRLIMIT = NativeFunction.inLibc("setrlimit");

  private final int resource;

  ResourceLimit(int resource) {
    this.resource = resource;
  }

  /** The limit in force, or {@link Long#MAX_VALUE} if there is none. */
  public long soft() {
    try (Arena arena = Arena.ofConfined()) {
      long soft = softAndHard(arena).get(JAVA_LONG, 0);
      return soft < 0 ? Long.MAX_VALUE : soft;
    }
  }

  /** Raises the soft limit to the hard one, which needs no privilege. */
  public int raiseToHard() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment limits = softAndHard(arena);
      limits.set(JAVA_LONG, 0, limits.get(JAVA_LONG, Long.BYTES));
      return SETRLIMIT.callInt(resource, limits.address());
    }
  }

  /** It can fail only for an unknown resource or a bad address. */
  private MemorySegment softAndHard(Arena arena) {
    MemorySegment limits = arena.allocate(JAVA_LONG, 2);
    GETRLIMIT.callInt(resource, limits.address());
    return limits;
  }
}

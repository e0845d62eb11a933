package dev.rankwire.agent.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls into the C library. Every function used here takes at most six integers or pointers, and
 * 64-bit Linux passes those in registers, so one method handle serves them all. Linking a handle
 * costs tens of milliseconds of every job's start.
 */
final class Libc {
  static final int ENOENT = 2;
  static final int EINTR = 4;
  static final int EAGAIN = 11;
  static final int EMFILE = 24;
  static final int O_CLOEXEC = 0x80000;

  private static final int ARGUMENTS = 6;
  private static final Linker LINKER = Linker.nativeLinker();
  private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();
  private static final MethodHandle CALL =
      LINKER.downcallHandle(
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
          Linker.Option.captureCallState("errno"),
          Linker.Option.firstVariadicArg(2));

  private Libc() {}

  /** The function's {@code int} result, or minus {@code errno}. Interrupted calls are repeated. */
  static int call(String function, long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      while (true) {
        int result = (int) invoke(function, state, arguments);
        int errno = state.get(JAVA_INT, 0);
        if (result != -1 || errno != EINTR) {
          return result == -1 ? -errno : result;
        }
      }
    }
  }

  /** Like {@link #call}, for a call that fails only when the machine has run out of something. */
  static int require(String function, long... arguments) {
    int result = call(function, arguments);
    if (result == -EMFILE) {
      throw new SpawnException(OpenFileLimit.describeReached(), 1);
    } else if (result < 0) {
      throw new SpawnException(function + " failed: " + describe(-result), 1);
    }
    return result;
  }

  static String describe(int errno) {
    try (Arena arena = Arena.ofConfined()) {
      long text = invoke("strerror", arena.allocate(Linker.Option.captureStateLayout()), errno);
      return MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
    }
  }

  /** The address of a C string that holds {@code raw}, which is {@link RawText}. */
  static long string(Arena arena, String raw) {
    byte[] bytes = RawText.bytesOf(raw);
    MemorySegment text = arena.allocate(bytes.length + 1L);
    MemorySegment.copy(MemorySegment.ofArray(bytes), 0, text, 0, bytes.length);
    return text.address();
  }

  /** The address of a null-terminated array of C strings. */
  static long strings(Arena arena, String... raw) {
    MemorySegment array = arena.allocate(ADDRESS, raw.length + 1L);
    for (int i = 0; i < raw.length; i++) {
      array.set(JAVA_LONG, (long) i * Long.BYTES, string(arena, raw[i]));
    }
    return array.address();
  }

  private static long invoke(String function, MemorySegment state, long... arguments) {
    MemorySegment address = FUNCTIONS.computeIfAbsent(function, Libc::find);
    long[] a = Arrays.copyOf(arguments, ARGUMENTS);
    try {
      return (long) CALL.invokeExact(address, state, a[0], a[1], a[2], a[3], a[4], a[5]);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call " + function, e);
    }
  }

  private static MemorySegment find(String function) {
    return LINKER
        .defaultLookup()
        .find(function)
        .orElseThrow(() -> new SpawnException("this system's C library lacks " + function, 1));
  }
}

package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A C function that takes at most six integers or pointers. 64-bit Linux passes each of those in a
 * register, and a function ignores the registers that it has no use for. So two method handles call
 * them all, one with errno and one without, whereas a handle for each signature would add 15 ms to
 * every start.
 */
@SuppressWarnings("restricted")
public final class NativeFunction {
  /** The function's result, and {@code errno} just after it. Cast a C {@code int} before use. */
  public record Result(long value, int errno) {}

  private static final int MAX_ARGUMENTS = 6;
  private static final Linker LINKER = Linker.nativeLinker();

  private static final FunctionDescriptor SIGNATURE =
      FunctionDescriptor.of(
          JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

  /** As {@code open}, {@code fcntl} and {@code syscall} are. It does other functions no harm. */
  private static final Linker.Option VARIADIC = Linker.Option.firstVariadicArg(1);

  private static final MethodHandle WITH_ERRNO =
      LINKER.downcallHandle(SIGNATURE, VARIADIC, Linker.Option.captureCallState("errno"));

  /** Capturing errno allocates. This is apart, so that only a process that uses it links it. */
  private static final class WithoutErrno {
    static final MethodHandle HANDLE = LINKER.downcallHandle(SIGNATURE, VARIADIC);
  }

  /** Its second argument may lie in an array, which no collection moves until it returns. */
  private static final class WithArray {
    static final MethodHandle HANDLE =
        LINKER.downcallHandle(
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG),
            Linker.Option.critical(true));
  }

  private final SymbolLookup library;
  private final String name;

  /** Found by the first call, so that a library may lack a function that nobody calls. */
  private volatile @Nullable MemorySegment address;

  public NativeFunction(SymbolLookup library, String name) {
    this.library = library;
    this.name = name;
  }

  static NativeFunction inLibc(String name) {
    return new NativeFunction(LINKER.defaultLookup(), name);
  }

  /**
   * Calls the function once, even if a signal interrupts it.
   *
   * @throws MissingFunctionException if the library has no such function
   */
  public Result callOnce(long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      long value = invoke(errno, arguments);
      return new Result(value, errno.get(JAVA_INT, 0));
    }
  }

  /** For a function that returns an {@code int}, and -1 on failure: that, or minus errno. */
  int callInt(long... arguments) {
    int result;
    do {
      result = callIntOnce(arguments);
    } while (result == -Errno.EINTR);
    return result;
  }

  /** The same, but a call that a signal interrupts is not repeated. */
  int callIntOnce(long... arguments) {
    return (int) valueOrMinusErrno(true, arguments);
  }

  /** As {@link #callInt}, for a result of 64 bits, such as an {@code ssize_t} or an address. */
  long callLong(long... arguments) {
    long result;
    do {
      result = valueOrMinusErrno(false, arguments);
    } while (result == -Errno.EINTR);
    return result;
  }

  /** For hot paths: calls the function once, and allocates nothing. */
  long callIgnoringErrno(long a, long b, long c, long d, long e, long f) {
    try {
      return (long) WithoutErrno.HANDLE.invokeExact(address(), a, b, c, d, e, f);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  /** For a function like {@code send} that does not block, since every safepoint waits for it. */
  long callWithArray(int descriptor, MemorySegment bytes, int flags) {
    try {
      return (long)
          WithArray.HANDLE.invokeExact(
              address(), (long) descriptor, bytes, bytes.byteSize(), (long) flags);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  /** Reads errno only after a failure, since a process's first such read loads classes. */
  private long valueOrMinusErrno(boolean returnsInt, long[] arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      long register = invoke(errno, arguments);
      // The upper half of the register that holds an int is undefined.
      long value = returnsInt ? (int) register : register;
      return value == -1 ? -errno.get(JAVA_INT, 0) : value;
    }
  }

  private long invoke(MemorySegment errno, long[] arguments) {
    if (arguments.length > MAX_ARGUMENTS) {
      throw new IllegalArgumentException(
          "cannot pass more than " + MAX_ARGUMENTS + " arguments to " + name);
    }
    long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
    try {
      return (long) WITH_ERRNO.invokeExact(address(), errno, a[0], a[1], a[2], a[3], a[4], a[5]);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  private RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException exception
        ? exception
        : new IllegalStateException("cannot call " + name, thrown);
  }

  private MemorySegment address() {
    MemorySegment found = address;
    if (found == null) {
      found = library.find(name).orElse(null);
      if (found == null) {
        throw new MissingFunctionException(name);
      }
      address = found;
    }
    return found;
  }
}

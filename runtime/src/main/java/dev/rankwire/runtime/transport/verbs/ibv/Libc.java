package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** The few calls into the C library that verbs need around them. */
public final class Libc {
  static final SymbolLookup SYMBOLS = Linker.nativeLinker().defaultLookup();

  private Libc() {}

  /**
   * Raises the soft limit on locked memory to the hard one, which needs no privilege.
   *
   * @return the limit in bytes, or {@link Long#MAX_VALUE} if there is none
   */
  public static long raiseLockLimit() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment softAndHard = arena.allocate(JAVA_LONG, 2);
      Downcall.call(SYMBOLS, "getrlimit", Constants.RLIMIT_MEMLOCK, softAndHard.address());
      softAndHard.setAtIndex(JAVA_LONG, 0, softAndHard.getAtIndex(JAVA_LONG, 1));
      Downcall.call(SYMBOLS, "setrlimit", Constants.RLIMIT_MEMLOCK, softAndHard.address());
      Downcall.call(SYMBOLS, "getrlimit", Constants.RLIMIT_MEMLOCK, softAndHard.address());
      long soft = softAndHard.getAtIndex(JAVA_LONG, 0);
      return soft < 0 ? Long.MAX_VALUE : soft;
    }
  }

  /** Zeroed pages that nothing else shares. */
  static long map(long bytes) {
    int protection = Constants.PROT_READ | Constants.PROT_WRITE;
    int flags = Constants.MAP_PRIVATE | Constants.MAP_ANONYMOUS;
    return checked("mmap", 0, bytes, protection, flags, -1, 0);
  }

  static void unmap(long address, long bytes) {
    checked("munmap", address, bytes);
  }

  static void makeNonBlocking(int descriptor) {
    Downcall.call(SYMBOLS, "fcntl", descriptor, Constants.F_SETFL, Constants.O_NONBLOCK);
  }

  static int openEventCounter() {
    Downcall.Result result =
        Downcall.call(SYMBOLS, "eventfd", 0, Constants.O_NONBLOCK | Constants.O_CLOEXEC);
    if ((int) result.value() < 0) {
      throw new VerbsException("eventfd", result.errno());
    }
    return (int) result.value();
  }

  static String describe(int errno) {
    return Downcall.text(SYMBOLS, "strerror", errno);
  }

  private static long checked(String name, long... arguments) {
    Downcall.Result result = Downcall.call(SYMBOLS, name, arguments);
    if (result.value() == -1) {
      throw new VerbsException(name, result.errno());
    }
    return result.value();
  }
}

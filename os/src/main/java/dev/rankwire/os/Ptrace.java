package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * Tracing a thread of another process. The tracer is the calling platform thread: only it can make
 * further requests, and when it ends, however it ends, the kernel lets the thread run on.
 */
public final class Ptrace {
  /** The thread stops as it exits, while its files are still open. */
  public static final int PTRACE_O_TRACEEXIT = 0x40;

  public static final int PTRACE_EVENT_EXIT = 6;

  private static final int PTRACE_CONT = 7;
  private static final int PTRACE_DETACH = 17;
  private static final int PTRACE_GETSIGINFO = 0x4202;
  private static final int PTRACE_GETREGSET = 0x4204;
  private static final int PTRACE_SEIZE = 0x4206;
  private static final int PTRACE_INTERRUPT = 0x4207;
  private static final int PTRACE_LISTEN = 0x4208;
  private static final int PTRACE_EVENT_STOP = 128;
  private static final int NT_PRSTATUS = 1;
  private static final int SIGTRAP = 5;
  private static final int SIGINFO_BYTES = 128;
  private static final int MAX_REGISTERS = 64;

  private static final NativeFunction PTRACE = NativeFunction.inLibc("ptrace");

  /**
   * Why a thread has stopped: the fields of a {@code siginfo_t}.
   *
   * @param pid for SIGCHLD, the child
   * @param status for SIGCHLD, its exit status or signal
   */
  public record Stop(int signal, int code, int pid, int status) {
    /** The number of ptrace's own event, or 0 if a signal is about to be delivered. */
    public int event() {
      return code > 0xff && (code & 0xff) == signal ? code >> 8 : 0;
    }

    private int signalToPassOn() {
      return event() == 0 ? signal : 0;
    }

    /** As by SIGSTOP, which would have stopped it with no tracer too. */
    private boolean isGroupStop() {
      return event() == PTRACE_EVENT_STOP && signal != SIGTRAP;
    }
  }

  private Ptrace() {}

  /** Starts to trace a thread, with no signal, and without stopping it. */
  public static int seize(long thread, int options) {
    return PTRACE.callInt(PTRACE_SEIZE, thread, 0, options);
  }

  /** Asks it to stop, which it does soon unless it is in an uninterruptible sleep. */
  public static int interrupt(long thread) {
    return PTRACE.callInt(PTRACE_INTERRUPT, thread, 0, 0);
  }

  /** Empty if it is not stopped. This needs no {@code waitpid}, which another thread may call. */
  public static Optional<Stop> stopOf(long thread) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(SIGINFO_BYTES, Long.BYTES);
      return PTRACE.callInt(PTRACE_GETSIGINFO, thread, 0, info.address()) < 0
          ? Optional.empty()
          : Optional.of(
              new Stop(
                  info.get(JAVA_INT, 0),
                  info.get(JAVA_INT, 8),
                  info.get(JAVA_INT, 16),
                  info.get(JAVA_INT, 24)));
    }
  }

  /** A stopped thread's {@code user_regs_struct}, or nothing if it has been killed. */
  public static long[] registersOf(long thread) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment registers = arena.allocate(JAVA_LONG, MAX_REGISTERS);
      MemorySegment vector =
          arena.allocateFrom(JAVA_LONG, registers.address(), registers.byteSize());
      return PTRACE.callInt(PTRACE_GETREGSET, thread, NT_PRSTATUS, vector.address()) < 0
          ? new long[0]
          : registers.asSlice(0, vector.getAtIndex(JAVA_LONG, 1)).toArray(JAVA_LONG);
    }
  }

  /** Lets a stopped thread do what it would have done with no tracer, and goes on tracing it. */
  public static int resume(long thread, Stop stop) {
    return stop.isGroupStop()
        ? PTRACE.callInt(PTRACE_LISTEN, thread, 0, 0)
        : PTRACE.callInt(PTRACE_CONT, thread, 0, stop.signalToPassOn());
  }

  /** The same, and ends the tracing. */
  public static int detach(long thread, Stop stop) {
    return PTRACE.callInt(PTRACE_DETACH, thread, 0, stop.signalToPassOn());
  }
}

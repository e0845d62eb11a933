package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Signalling and reaping processes, and their groups and sessions. */
public final class Processes {
  public static final int WNOHANG = 1;

  private static final int PR_SET_CHILD_SUBREAPER = 36;
  private static final int PR_SET_PTRACER = 0x59616d61;

  private static final NativeFunction KILL = NativeFunction.inLibc("kill");
  private static final NativeFunction WAITPID = NativeFunction.inLibc("waitpid");
  private static final NativeFunction GETSID = NativeFunction.inLibc("getsid");
  private static final NativeFunction GETPGID = NativeFunction.inLibc("getpgid");
  private static final NativeFunction PRCTL = NativeFunction.inLibc("prctl");
  private static final NativeFunction EXECVE = NativeFunction.inLibc("execve");
  private static final NativeFunction EXIT = NativeFunction.inLibc("_exit");

  private Processes() {}

  /** A negative {@code pid} names a process group. */
  public static int kill(long pid, int signal) {
    return KILL.callInt(pid, signal);
  }

  /** Returns the id of the child that it reaped, and puts its wait status in {@code status[0]}. */
  public static int waitpid(long pid, int[] status, int options) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment word = arena.allocate(JAVA_INT);
      int result = WAITPID.callInt(pid, word.address(), options);
      status[0] = word.get(JAVA_INT, 0);
      return result;
    }
  }

  public static int getsid(long pid) {
    return GETSID.callInt(pid);
  }

  public static int getpgid(long pid) {
    return GETPGID.callInt(pid);
  }

  /** Makes this process the parent of every descendant whose own parent ends. */
  public static int becomeSubreaper() {
    return PRCTL.callInt(PR_SET_CHILD_SUBREAPER, 1);
  }

  /**
   * Lets {@code pid} and its descendants reach this process's memory under Yama's {@code
   * ptrace_scope=1}, if they run as the same user. It fails with EINVAL where there is no Yama.
   */
  public static int setPtracer(long pid) {
    return PRCTL.callInt(PR_SET_PTRACER, pid);
  }

  /** Returns only if it fails. Each variable has the form {@code NAME=value}. */
  public static int execve(byte[] file, List<byte[]> arguments, List<byte[]> variables) {
    try (Arena arena = Arena.ofConfined()) {
      return EXECVE.callInt(
          Pointers.toCString(arena, file),
          Pointers.toCStrings(arena, arguments),
          Pointers.toCStrings(arena, variables));
    }
  }

  /** Ends this process by {@code _exit}, which runs no hook and flushes nothing. */
  public static void exit(int status) {
    EXIT.callIntOnce(status);
  }
}

package dev.rankwire.runtime.rank;

import dev.rankwire.os.EmbeddingProgram;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a stack leaves the program.
 *
 * @param call the MPI method that the program called; outside MPI, the JDK's; or empty
 * @param line as in {@code Halo.java:41} or {@code exchange (halo.c:41)}, or empty if no frame is
 *     the program's
 */
public record CallSite(boolean inMpi, String call, String line) {
  private static final String C_API = "dev.rankwire.capi.";

  /** {@code stack} has the innermost frame first. A C program's call gets no line. */
  public static CallSite of(StackTraceElement[] stack) {
    return of(stack, List.of());
  }

  /**
   * For the calling thread's stack, or on a thread of the runtime for the initializing thread's.
   */
  public static CallSite withCaller(StackTraceElement[] stack) {
    return of(stack, EmbeddingProgram.callers());
  }

  /** {@code callers} continue the stack in a C program: see {@link EmbeddingProgram#callers}. */
  public static CallSite of(StackTraceElement[] stack, List<Long> callers) {
    StackTraceElement called = null;
    for (StackTraceElement frame : stack) {
      if (isCFunction(frame.getClassName(), frame.getMethodName())) {
        return new CallSite(true, frame.getMethodName(), EmbeddingProgram.siteOf(callers));
      } else if (!isJdk(frame) && !isRankwire(frame)) {
        return of(called, lineOf(frame));
      } else if (called == null || isApi(frame) || !isApi(called)) {
        // The JDK's frames between the API and the program are a stream's, or reflection.
        called = frame;
      }
    }
    return of(called != null && isApi(called) ? called : null, "");
  }

  private static CallSite of(@Nullable StackTraceElement called, String line) {
    if (called == null) {
      return new CallSite(false, "", line);
    }
    String type = called.getClassName().substring(called.getClassName().lastIndexOf('.') + 1);
    return isApi(called)
        ? new CallSite(true, nameOf(type, called.getMethodName()), line)
        : new CallSite(false, type + "." + called.getMethodName(), line);
  }

  /**
   * A method of the API as users are shown it. Those of communicators and requests need no class.
   */
  public static String nameOf(String type, String method) {
    return type.matches("Win|File|Checkpoint|Session")
        ? type + "." + method.replace("<init>", "new")
        : method;
  }

  public static boolean isFromC(StackTraceElement[] stack) {
    return stack.length > 0 && stack[stack.length - 1].getClassName().startsWith(C_API);
  }

  /** Whether that method is the Java half of the C function of its name. */
  public static boolean isCFunction(String className, String method) {
    return className.startsWith(C_API) && method.startsWith("MPI");
  }

  private static String lineOf(StackTraceElement frame) {
    return frame.getFileName() == null || frame.getLineNumber() < 0
        ? frame.getClassName() + "." + frame.getMethodName()
        : frame.getFileName() + ":" + frame.getLineNumber();
  }

  private static boolean isApi(StackTraceElement frame) {
    return frame.getClassName().lastIndexOf('.') == 3 && frame.getClassName().startsWith("mpi.");
  }

  private static boolean isRankwire(StackTraceElement frame) {
    return isApi(frame)
        || frame.getClassName().startsWith("dev.rankwire.runtime.")
        || frame.getClassName().startsWith("dev.rankwire.mpj.")
        || frame.getClassName().startsWith(C_API)
        || frame.getClassName().startsWith("dev.rankwire.os.")
        || frame.getClassName().startsWith("dev.rankwire.pmi.");
  }

  private static boolean isJdk(StackTraceElement frame) {
    String module = frame.getModuleName();
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }
}

package dev.rankwire.runtime.rank;

import org.jspecify.annotations.Nullable;

/**
 * Where a stack leaves the program.
 *
 * @param call the MPI method that the program called; outside MPI, the JDK's; or empty
 * @param line as in {@code Halo.java:41}, or empty if no frame is the program's
 */
public record CallSite(boolean inMpi, String call, String line) {
  /** {@code stack} has the innermost frame first. */
  public static CallSite of(StackTraceElement[] stack) {
    StackTraceElement called = null;
    for (StackTraceElement frame : stack) {
      if (!isJdk(frame) && !isRankwire(frame)) {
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
        || frame.getClassName().startsWith("dev.rankwire.os.")
        || frame.getClassName().startsWith("dev.rankwire.pmi.");
  }

  private static boolean isJdk(StackTraceElement frame) {
    String module = frame.getModuleName();
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }
}

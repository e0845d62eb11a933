package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.MpjPrograms;
import java.io.IOException;
import java.io.InputStream;

/**
 * Ends the rank, and as a rule the job, when an exception leaves {@code main}. Left alone, the JVM
 * would live on for as long as any other thread does, while the other ranks wait for it.
 */
final class MainExceptionHandler implements Thread.UncaughtExceptionHandler {
  private final Bootstrap bootstrap;
  private final Thread.UncaughtExceptionHandler previous;

  private MainExceptionHandler(Bootstrap bootstrap, Thread.UncaughtExceptionHandler previous) {
    this.bootstrap = bootstrap;
    this.previous = previous;
  }

  static void install(Bootstrap bootstrap) {
    Thread main = mainThread();
    Thread.UncaughtExceptionHandler previous = main.getUncaughtExceptionHandler();
    if (previous != null) {
      main.setUncaughtExceptionHandler(new MainExceptionHandler(bootstrap, previous));
    }
  }

  @Override
  public void uncaughtException(Thread thread, Throwable thrown) {
    if (comesFromMpjProgram(thread, thrown)) {
      bootstrap.crash(MpjPrograms.ADVICE);
      return;
    }
    try {
      previous.uncaughtException(thread, thrown);
    } finally {
      bootstrap.crash("threw " + thrown);
    }
  }

  /** Whether a class that was compiled for MPJ Express has missed a member of that API. */
  private static boolean comesFromMpjProgram(Thread thread, Throwable thrown) {
    ClassLoader loader = thread.getContextClassLoader();
    boolean missesMember =
        thrown instanceof IncompatibleClassChangeError || thrown instanceof NoClassDefFoundError;
    if (!missesMember
        || thrown.getStackTrace().length == 0
        || loader == null
        || wasStartedAsOne(thrown)) {
      return false;
    }
    String file = thrown.getStackTrace()[0].getClassName().replace('.', '/') + ".class";
    try (InputStream in = loader.getResourceAsStream(file)) {
      return in != null && MpjPrograms.isClassOfOne(in.readNBytes(MpjPrograms.MAX_BYTES));
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean wasStartedAsOne(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    return frames[frames.length - 1].getClassName().equals(MpjPrograms.MAIN);
  }

  /** The thread that runs {@code main}, or the caller if that one has ended or been renamed. */
  private static Thread mainThread() {
    Thread current = Thread.currentThread();
    if (!current.getName().equals("main")) {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals("main")) {
          return thread;
        }
      }
    }
    return current;
  }
}

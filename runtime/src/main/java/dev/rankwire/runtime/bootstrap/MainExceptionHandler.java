package dev.rankwire.runtime.bootstrap;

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
    try {
      previous.uncaughtException(thread, thrown);
    } finally {
      bootstrap.crash("threw " + thrown);
    }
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

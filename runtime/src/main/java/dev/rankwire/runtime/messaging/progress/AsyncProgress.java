package dev.rankwire.runtime.messaging.progress;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Progress while the program computes: the progress thread, and the services that need it. The
 * thread runs while there is a service, or all the time if the user has asked for it.
 */
public final class AsyncProgress {
  /** Answers other ranks, as a window's target does. It runs none of the program's code. */
  public interface Service {
    /** Does what it can without waiting for a frame, and returns whether anything happened. */
    boolean serve();
  }

  private final Progress progress;
  private final ProgressLock lock;
  private final List<Service> services = new ArrayList<>();
  private @Nullable ProgressThread thread;
  private boolean threadIsPermanent;

  AsyncProgress(Progress progress, ProgressLock lock) {
    this.progress = progress;
    this.lock = lock;
  }

  /** Has a thread poll until {@link #stopThread}. The lock must have been made as a shared one. */
  public void startThread() {
    threadIsPermanent = true;
    thread = new ProgressThread(lock.lendMutex(), progress::poll);
  }

  /** From here on only the program's own calls poll. */
  public void stopThread() {
    if (thread != null) {
      thread.stop();
      thread = null;
    }
  }

  public boolean hasThread() {
    return thread != null;
  }

  /** Runs a service on every poll, and starts the thread if there is none. */
  public void addService(Service service) {
    services.add(service);
    if (thread == null) {
      thread = new ProgressThread(lock.lendMutex(), progress::pollWithoutTasks);
    }
  }

  /** Stops the thread with the last service, unless {@link #startThread} started it. */
  public void removeService(Service service) {
    if (services.remove(service) && services.isEmpty() && !threadIsPermanent) {
      stopThread();
      lock.takeMutexBack();
    }
  }

  /** Runs each service once, and returns whether anything happened. */
  boolean serve() {
    boolean progressed = false;
    for (int i = 0; i < services.size(); i++) {
      progressed |= services.get(i).serve();
    }
    return progressed;
  }
}

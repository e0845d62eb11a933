package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Runs what blocks on a socket or on the launcher on a thread of its own, while the caller goes on
 * polling and lets the rank's other threads in. The caller holds the progress lock.
 */
public record BlockingCalls(Progress progress) {
  /** {@code what} begins the message of the failure that any exception becomes. */
  public <T> T run(ErrorClass errorClass, String what, Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    Thread.ofPlatform().daemon().name("rankwire-blocking-call").start(task);
    for (int idle = 0; !task.isDone(); ) {
      idle = progress.step(idle);
    }
    if (task.state() == Future.State.FAILED) {
      Throwable cause = task.exceptionNow();
      throw new MpiFailure(errorClass, what + ": " + cause.getMessage(), cause);
    }
    return task.resultNow();
  }
}

package dev.rankwire.runtime.io;

import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CheckedSteps;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The ranks that have a file open. It runs their collective calls one at a time, in the order of
 * starting, so that the exchanges of two nonblocking calls cannot cross.
 */
final class FileGroup implements Progress.Task {
  private final Membership membership;
  private final Progress progress;
  private final Runnable revoke;
  private final Queue<FileCall> calls = new ArrayDeque<>();

  /** On a communicator that the program cannot reach, and that {@code revoke} revokes. */
  FileGroup(Membership membership, Progress progress, Runnable revoke) {
    this.revoke = revoke;
    this.membership = membership;
    this.progress = progress;
  }

  int rank() {
    return membership.communicator().rank();
  }

  int size() {
    return membership.localSize();
  }

  Membership membership() {
    return membership;
  }

  Collectives collectives() {
    return membership.collectives();
  }

  void start(FileCall call, Runnable firstStep) {
    call.beginWith(firstStep);
    calls.add(call);
    if (calls.size() == 1 && !advance()) {
      progress.add(this);
    }
  }

  /**
   * The error of a call whose exchange has failed. An exchange in which a rank died may have
   * succeeded on other ranks. They would wait for this rank in the next one, so the communicator is
   * revoked.
   */
  MpiFailure afterFailedExchange(MpiFailure failure) {
    if (failure.errorClass() == ErrorClass.PROC_FAILED) {
      revoke.run();
    } else if (failure.errorClass() == ErrorClass.REVOKED) {
      return new MpiFailure(
          ErrorClass.PROC_FAILED,
          "a rank that has the file open has failed, so its collective calls do");
    }
    return failure;
  }

  /** Runs a call to its end, and throws its failure. */
  void run(Consumer<FileCall> firstStep) {
    FileCall call = new FileCall(this);
    start(call, () -> firstStep.accept(call));
    progress.await(call);
    if (call.failure() != null) {
      throw call.failure();
    }
  }

  /** The steps of a blocking call, once the nonblocking calls before it have ended. */
  CheckedSteps steps() {
    for (int idle = 0; !calls.isEmpty(); ) {
      idle = progress.step(idle);
    }
    return new CheckedSteps(membership, this::runExchange, CheckedSteps.OwnFailure.UNCHANGED);
  }

  private void runExchange(Supplier<Schedule> exchange) {
    run(call -> call.after(exchange.get(), () -> {}));
  }

  @Override
  public boolean advance() {
    while (!calls.isEmpty() && calls.element().advance()) {
      calls.remove();
    }
    return calls.isEmpty();
  }
}

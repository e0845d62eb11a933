package dev.rankwire.runtime.io;

import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that have a file or folder open. It runs their collective calls one at a time, in the
 * order of starting, so that the exchanges of two nonblocking calls cannot cross.
 */
public final class FileGroup implements Progress.Task {
  private final Membership membership;
  private final Progress progress;
  private final @Nullable Runnable revoke;
  private final Queue<FileCall> calls = new ArrayDeque<>();

  /** On a communicator of the program's, which must itself revoke that when a rank fails. */
  public FileGroup(Membership membership, Progress progress) {
    this(membership, progress, null);
  }

  /** On a communicator that the program cannot reach, and that {@code revoke} revokes. */
  FileGroup(Membership membership, Progress progress, @Nullable Runnable revoke) {
    this.revoke = revoke;
    this.membership = membership;
    this.progress = progress;
  }

  public int rank() {
    return membership.communicator().rank();
  }

  public int size() {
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
   * What a call fails with when an exchange has. One that a rank died in may have succeeded on
   * others, who would wait for this rank in the next, so they are told.
   */
  MpiFailure afterFailedExchange(MpiFailure failure) {
    if (revoke != null && failure.errorClass() == ErrorClass.PROC_FAILED) {
      revoke.run();
    } else if (revoke != null && failure.errorClass() == ErrorClass.REVOKED) {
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

  /** Does local work, and returns once it has succeeded on every rank. */
  void together(Runnable work) {
    share(0, _ -> work.run());
  }

  /** As {@link #together}, for work that fills in some numbers. Returns every rank's. */
  public long[][] share(int numbers, Consumer<long[]> work) {
    long[][] byRank = new long[size()][];
    run(
        call -> {
          long[] mine = new long[numbers];
          call.attempt(() -> work.accept(mine));
          call.agree(mine, all -> System.arraycopy(all, 0, byRank, 0, all.length));
        });
    return byRank;
  }

  /** As {@link #together}, for work that only rank 0 does. Returns its result. */
  long onFirst(LongSupplier work) {
    return share(1, mine -> mine[0] = rank() == 0 ? work.getAsLong() : 0)[0][0];
  }

  @Override
  public boolean advance() {
    while (!calls.isEmpty() && calls.element().advance()) {
      calls.remove();
    }
    return calls.isEmpty();
  }
}

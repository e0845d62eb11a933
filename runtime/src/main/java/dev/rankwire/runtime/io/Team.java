package dev.rankwire.runtime.io;

import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Progress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The ranks that have a file or folder open. It runs their collective calls one at a time, in the
 * order of starting, so that the exchanges of two nonblocking calls cannot cross.
 */
public final class Team implements Progress.Task {
  private final Membership membership;
  private final Progress progress;
  private final Queue<FileCall> calls = new ArrayDeque<>();

  public Team(Membership membership, Progress progress) {
    this.membership = membership;
    this.progress = progress;
  }

  public int rank() {
    return membership.communicator().rank();
  }

  public int size() {
    return membership.localSize();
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

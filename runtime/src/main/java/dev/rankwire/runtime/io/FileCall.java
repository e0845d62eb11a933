package dev.rankwire.runtime.io;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CheckedAllgather;
import dev.rankwire.runtime.messaging.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on a file, as a chain of steps with an exchange between each and the next. A
 * rank whose own work fails keeps taking part until the next {@link #agree}, where all fail alike.
 */
public final class FileCall extends Operation {

  private final FileGroup group;
  private @Nullable Runnable step;
  private @Nullable Schedule awaited;
  private @Nullable MpiFailure ownFailure;
  private final List<Runnable> cleanups = new ArrayList<>();
  private long bytes;

  FileCall(FileGroup group) {
    this.group = group;
  }

  /** The bytes of the program's buffer that a finished read or write moved. */
  public long bytes() {
    return bytes;
  }

  @Override
  public void release() {}

  void moved(long count) {
    bytes = count;
  }

  void beginWith(Runnable first) {
    step = first;
  }

  /** Runs when the call ends, whichever way. */
  void atEnd(Runnable cleanup) {
    cleanups.add(cleanup);
  }

  /** Does local work, and keeps its failure for the next agreement. */
  void attempt(Runnable work) {
    try {
      work.run();
    } catch (MpiFailure e) {
      ownFailure = ownFailure == null ? e : ownFailure;
    }
  }

  /** Must be the last thing that a step does. The call ends with a step that names no next. */
  void after(Schedule exchange, Runnable next) {
    awaited = exchange.start();
    step = next;
  }

  /** Fails the call on every rank if any has failed, and otherwise goes on. */
  void agree(Runnable next) {
    agree(new long[0], _ -> next.run());
  }

  /** As {@link #agree(Runnable)}, and hands on every rank's numbers. */
  void agree(long[] mine, Consumer<long[][]> next) {
    CheckedAllgather allgather = new CheckedAllgather(group.membership(), mine, ownFailure);
    after(
        allgather.gather(),
        () -> {
          if (allgather.failedRank() == CheckedAllgather.NONE) {
            next.accept(allgather.numbersByRank());
          } else {
            failAfter(allgather);
          }
        });
  }

  /** Throws on every rank unless all gave the same number at {@code index}. */
  static void checkSame(long[][] byRank, int index, String what) {
    for (int rank = 1; rank < byRank.length; rank++) {
      if (byRank[rank][index] != byRank[0][index]) {
        throw new MpiFailure(ErrorClass.NOT_SAME, "ranks 0 and " + rank + " differ in " + what);
      }
    }
  }

  /** Does what it can without waiting, and returns whether the call has ended. */
  boolean advance() {
    try {
      while (step != null) {
        if (awaited != null && !takeAwaited(awaited)) {
          return false;
        }
        Runnable current = step;
        step = null;
        current.run();
      }
      complete();
    } catch (MpiFailure e) {
      fail(e);
    }
    cleanups.forEach(this::attempt);
    return true;
  }

  private boolean takeAwaited(Schedule exchange) {
    if (!exchange.isDone()) {
      return false;
    }
    MpiFailure lost = exchange.failure();
    awaited = null;
    exchange.release();
    if (lost != null) {
      throw group.afterFailedExchange(lost);
    }
    return true;
  }

  private void failAfter(CheckedAllgather allgather) {
    MpiFailure own = allgather.failedRank() == group.rank() ? ownFailure : null;
    after(
        allgather.broadcastFailure(),
        () -> {
          throw own != null ? own : allgather.failure();
        });
  }
}

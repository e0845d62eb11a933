package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Gathers the {@link ContextIds} of every member of a communicator, of both groups if it has two.
 */
final class ContextIdExchange extends Operation implements Progress.Task {
  final ContextIds mine;

  private final List<Schedule> running = new ArrayList<>();
  private final Consumer<ContextIdExchange> whenGathered;
  private final CreationAbort creationAbort;
  private final Membership parent;
  private final int[] local;
  private final int[] remote;

  /** Starts the exchange, which ends once it has been added to the rank's progress. */
  ContextIdExchange(
      Messenger messenger,
      CreationAbort creationAbort,
      Membership parent,
      int color,
      int key,
      Consumer<ContextIdExchange> whenGathered) {
    this.creationAbort = creationAbort;
    this.parent = parent;
    this.whenGathered = whenGathered;
    mine = ContextIds.allocate(messenger, parent.self(), color, key);
    local = gather(parent.localCollectives(), parent.localSize());
    remote =
        parent.isInter() ? gather(parent.collectives(), parent.communicator().size()) : new int[0];
  }

  private int[] gather(Collectives collectives, int members) {
    int[] ids = new int[members * ContextIds.INTS];
    Schedule schedule = collectives.allgather(Region.of(mine.encode()), Region.of(ids));
    schedule.start();
    running.add(schedule);
    return ids;
  }

  List<ContextIds> local() {
    return ContextIds.decode(local, parent.localPeers());
  }

  List<ContextIds> remote() {
    return parent.isInter() ? ContextIds.decode(remote, parent.remotePeers()) : List.of();
  }

  int[] encodedLocal() {
    return local;
  }

  @Override
  public boolean advance() {
    MpiFailure cause = null;
    for (Schedule schedule : running) {
      if (!schedule.isDone()) {
        return false;
      }
      cause = cause == null ? schedule.failure() : cause;
    }
    running.forEach(Schedule::release);
    if (cause == null) {
      whenGathered.accept(this);
      complete();
    } else {
      if (parent.spansGroups()) {
        creationAbort.abort(
            mine.main(), parent.peers().filter(peer -> peer != parent.self()).toArray());
      }
      fail(cause);
    }
    return true;
  }

  @Override
  public void release() {}
}

package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.TypeMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The origin side of active-message RMA: sends operations for their targets to carry out. They
 * gather in a batch until it is full or the rank polls, so a put and its flush cost one round trip,
 * and many small ones share it.
 */
final class ActiveMessageOrigin {
  /** With their replies, these take 2 MiB. An access that needs another one waits. */
  private static final int MAX_BATCHES = 64;

  private final WindowGroup group;
  private final ArrayDeque<Batch> spare = new ArrayDeque<>();

  /** Being filled or under way, oldest first. */
  private final List<Batch> active = new ArrayList<>();

  private long started;

  ActiveMessageOrigin(WindowGroup group) {
    this.group = group;
  }

  void start(RmaOperation operation, TypeMap type, Target target, @Nullable RmaRequest request) {

    for (long done = 0; done < operation.bytes; ) {

      Batch batch = batchFor(target);
      done += batch.add(operation, type, done, request);
      if (!batch.hasRoom()) {
        dispatch(target);
      }
    }
  }

  /** Gives up the lock on a target, after all that was started for it. */
  void unlock(Target target) {
    batchFor(target).endWithUnlock();
    dispatch(target);
  }

  /** Sends what has gathered for a target. */
  void dispatch(Target target) {
    Batch batch = target.filling;
    if (batch != null) {
      target.filling = null;
      batch.send(group);
    }
  }

  /** Waits for the batches that exist now, and not for those that other threads add meanwhile. */
  void await(Target target) {
    dispatch(target);
    long limit = started;
    for (int idle = 0; hasBatchBefore(limit, target); ) {
      idle = group.progress.step(idle);
    }
  }

  /** Sends what has gathered, and takes replies. Returns whether anything happened. */
  boolean poll() {
    boolean worked = false;
    for (int i = 0; i < active.size(); ) {
      Batch batch = active.get(i);
      if (batch.isAnswered()) {
        spare.push(active.remove(i));
        batch.target.outstanding--;
        batch.finish();
        worked = true;
      } else {
        if (batch.target.filling == batch) {
          dispatch(batch.target);
          worked = true;
        }
        i++;
      }
    }
    return worked;
  }

  boolean hasBatchFor(Target target) {
    return hasBatchBefore(started, target);
  }

  private boolean hasBatchBefore(long limit, Target target) {
    for (int i = 0; i < active.size() && active.get(i).number < limit; i++) {
      if (active.get(i).target == target) {
        return true;
      }
    }
    return false;
  }

  private Batch batchFor(Target target) {
    for (int idle = 0; target.filling == null && active.size() == MAX_BATCHES; ) {
      idle = group.progress.step(idle);
    }
    Batch batch = target.filling;
    if (batch == null) {
      batch = spare.isEmpty() ? new Batch(target, group.allocations) : spare.pop();
      batch.begin(target, started++);
      active.add(batch);
      target.filling = batch;
      target.outstanding++;
    }
    return batch;
  }
}

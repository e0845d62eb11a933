package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends a long put or get as a message of its own, between the program's buffer and the target's
 * segment. So it takes as few copies as any message, where a batch adds one at each end.
 *
 * <pre>
 * put   request ->   data ->   &lt;- an empty answer
 * get   request ->             &lt;- data
 * </pre>
 */
final class LongAccessOrigin {
  /** Below this, a batch's copies cost less than the further messages. */
  static final long MIN_BYTES = 32 * 1024;

  /** With so many under way, an access waits before it returns. */
  private static final int MAX_PENDING = 64;

  private static final class Access {
    final long[] words = new long[RmaWireFormat.LONG_ACCESS_WORDS];
    final Region header = Region.of(words);
    long number;
    @Nullable Target target;
    @Nullable RmaRequest request;
    @Nullable Send asking;
    @Nullable Send data;
    @Nullable Receive answer;
  }

  private final WindowGroup group;
  private final Region buffer = new Region();
  private final List<Access> spare = new ArrayList<>();

  /** Oldest first. */
  private final List<Access> pending = new ArrayList<>();

  private long started;

  LongAccessOrigin(WindowGroup group) {
    this.group = group;
  }

  /** For one run at the target, whose bounds and byte order the caller has checked. */
  void start(RmaOperation operation, Target target, @Nullable RmaRequest request) {
    Access access = spare.isEmpty() ? new Access() : spare.removeLast();
    access.number = started++;
    access.target = target;
    access.request = request;
    int tag = WindowGroup.tagOfLongAccess(access.number);
    boolean put = operation.kind.sends;
    RmaWireFormat.writeLongAccess(access.words, put, operation.low, operation.bytes, tag);
    buffer
        .set(put ? operation.origin : operation.result)
        .slice(0, operation.bytes)
        .inOrder(ValueOrder.ANY);
    access.asking = group.send(access.header, target.member, WindowGroup.REQUEST);
    access.data = put ? group.send(buffer, target.member, tag) : null;
    access.answer =
        put
            ? group.expectSignal(target.member, tag + 1)
            : group.receive(buffer, target.member, tag + 1);
    (access.data != null ? access.data : access.answer).holding(buffer.scope());
    buffer.clear();
    pending.add(access);
    target.outstanding++;
    target.piecesUsingBuffers++;
    if (request != null) {
      request.addPiece();
    }
    for (int idle = 0; pending.size() >= MAX_PENDING; ) {
      idle = group.progress.step(idle);
    }
  }

  /** Waits for the accesses that exist now, and not for those that other threads add meanwhile. */
  void await(Target target) {
    long limit = started;
    for (int idle = 0; hasAccessBefore(limit, target); ) {
      idle = group.progress.step(idle);
    }
  }

  /** Returns whether any access has ended. */
  boolean poll() {
    boolean worked = false;
    for (int i = pending.size() - 1; i >= 0; i--) {
      Access access = pending.get(i);
      if (isDone(access.answer) && isDone(access.data) && isDone(access.asking)) {
        finish(pending.remove(i));
        worked = true;
      }
    }
    return worked;
  }

  private void finish(Access access) {
    MpiFailure failure = release(access.asking);
    failure = WindowGroup.first(failure, release(access.data));
    failure = WindowGroup.first(failure, release(access.answer));
    Target target = Objects.requireNonNull(access.target);
    target.outstanding--;
    target.piecesUsingBuffers--;
    target.finishPiece(access.request, failure);
    access.request = null;
    spare.add(access);
  }

  private boolean hasAccessBefore(long limit, Target target) {
    for (int i = 0; i < pending.size() && pending.get(i).number < limit; i++) {
      if (pending.get(i).target == target) {
        return true;
      }
    }
    return false;
  }

  private static boolean isDone(@Nullable Operation message) {
    return message == null || message.isDone();
  }

  private static @Nullable MpiFailure release(@Nullable Operation message) {
    if (message == null) {
      return null;
    }
    MpiFailure failure = message.failure();
    message.release();
    return failure;
  }
}

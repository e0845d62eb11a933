package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.Receive;
import org.jspecify.annotations.Nullable;

/** What an origin keeps about one member of a window. */
final class Target {
  final int member;
  final long bytes;
  final long unit;

  /** The byte order of the segment. A dynamic window's buffers each have their own. */
  ValueOrder order = ValueOrder.ANY;

  /** Null unless this process can touch the member's segment itself. */
  @Nullable ControlBlock control;

  /** The segment, if there is a {@link #control} and the window is not dynamic. */
  @Nullable Region memory;

  /** What a device needs to reach the segment. It is empty if none can. */
  byte[] descriptor = {};

  /** Whether the present epoch of locks or of start and complete covers this member. */
  boolean open;

  boolean locked;

  /** The post, or the grant of a lock, that must arrive before the first access. */
  @Nullable Receive awaitedGrant;

  /** The batch that is being filled. */
  @Nullable Batch filling;

  /** Batches and transfers that are under way, or being filled. */
  int outstanding;

  /** Pieces of accesses that still need the program's buffers. */
  int piecesUsingBuffers;

  private @Nullable MpiFailure unreported;

  Target(int member, long bytes, long unit) {
    this.member = member;
    this.bytes = bytes;
    this.unit = unit;
  }

  /** Ends a piece of an access. Without a request, the next synchronization reports a failure. */
  void finishPiece(@Nullable RmaRequest request, @Nullable MpiFailure failure) {
    if (request != null) {
      request.finishPiece(failure);
    } else if (unreported == null) {
      unreported = failure;
    }
  }

  @Nullable MpiFailure takeUnreported() {
    MpiFailure failure = unreported;
    unreported = null;
    return failure;
  }
}

package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import org.jspecify.annotations.Nullable;

/** One region to read from or write to a peer's registered memory, and how far that has come. */
final class Transfer {
  /** The peer's memory. Its keys are by lane. A {@code lane} is the only one that reaches it. */
  @SuppressWarnings("ArrayRecordComponent")
  record Remote(long address, int[] keys, @Nullable Lane lane) {}

  final Region local;
  final Remote remote;
  final boolean writes;
  final BulkTransfer.Completion completion;

  /** Null if the local bytes pass through staging buffers. */
  final @Nullable Registration registration;

  /** Taken at the start, since a region forgets its address when its arena closes. */
  final long localAddress;

  long postedBytes;
  long finishedBytes;

  private final RegistrationCache cache;
  private boolean released;

  Transfer(
      Region local,
      Remote remote,
      boolean writes,
      RegistrationCache cache,
      BulkTransfer.Completion completion) {
    this.local = new Region().set(local);
    this.localAddress = local.address();
    this.remote = remote;
    this.writes = writes;
    this.cache = cache;
    // A lent piece is part of a region that could not be registered, and is used only once.
    this.registration = remote.lane() == null ? cache.acquire(local, !writes) : null;
    this.completion = completion;
  }

  /** Once the device has finished with it, or has been stopped. It may be called again. */
  void release() {
    if (!released && registration != null) {
      cache.release(registration);
    }
    released = true;
  }
}

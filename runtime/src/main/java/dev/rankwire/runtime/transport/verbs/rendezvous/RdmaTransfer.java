package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.registration.Registration;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import org.jspecify.annotations.Nullable;

/** One region to read from or write to a peer's registered memory, and how far that has come. */
final class RdmaTransfer {
  /**
   * The peer's memory. It has a key for each lane. If {@code lane} is given, only that lane reaches
   * it.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Remote(long address, int[] keys, @Nullable Lane lane) {}

  /** The data of a message, or a one-sided access to a window. */
  enum Kind {
    MESSAGE_GET,
    MESSAGE_PUT,
    WINDOW_GET,
    WINDOW_PUT
  }

  /** Programs access windows from many small buffers, which are cheaper copied than registered. */
  private static final int MAX_COPIED_ACCESS = 4096;

  final Region local;
  final Remote remote;
  final boolean writes;

  /**
   * No frame follows a one-sided access, so it completes only once the peer's memory has the bytes.
   */
  final boolean oneSided;

  final BulkTransfer.Completion completion;

  /** Null if the local bytes pass through staging buffers. */
  final @Nullable Registration registration;

  long postedBytes;
  long finishedBytes;

  private final RegistrationCache cache;
  private boolean released;

  RdmaTransfer(
      Region local,
      Remote remote,
      Kind kind,
      RegistrationCache cache,
      BulkTransfer.Completion completion) {
    this.local = new Region().set(local);

    this.remote = remote;
    this.writes = kind == Kind.MESSAGE_PUT || kind == Kind.WINDOW_PUT;
    this.oneSided = kind == Kind.WINDOW_GET || kind == Kind.WINDOW_PUT;
    this.cache = cache;
    // A staged piece is part of a region that could not be registered, and is used only once.
    boolean copied = remote.lane() != null || (oneSided && local.size() <= MAX_COPIED_ACCESS);
    this.registration = copied ? null : cache.acquire(local, !writes);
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

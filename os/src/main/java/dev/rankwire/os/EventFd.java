package dev.rankwire.os;

import java.lang.foreign.Arena;

/** A descriptor that one thread makes readable, to end another's wait on a {@link PollSet}. */
public final class EventFd {
  private static final int EFD_NONBLOCK = 0x800;
  private static final int EFD_CLOEXEC = 0x80000;

  private static final NativeFunction CREATE = NativeFunction.inLibc("eventfd");
  private static final NativeFunction READ = NativeFunction.inLibc("eventfd_read");
  private static final NativeFunction WRITE = NativeFunction.inLibc("eventfd_write");

  /** All threads read their counters into this address. */
  private static final long DISCARDED = Arena.global().allocate(Long.BYTES, Long.BYTES).address();

  private EventFd() {}

  /** Returns a descriptor that never blocks, and that no child inherits. */
  public static int create() {
    return CREATE.callInt(0, EFD_NONBLOCK | EFD_CLOEXEC);
  }

  /** Makes it readable. It allocates nothing. */
  public static void signal(int descriptor) {
    WRITE.callIgnoringErrno(descriptor, 1, 0, 0, 0, 0);
  }

  /** Undoes every signal so far. It allocates nothing. */
  public static void clear(int descriptor) {
    READ.callIgnoringErrno(descriptor, DISCARDED, 0, 0, 0, 0);
  }
}

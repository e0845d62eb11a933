package dev.rankwire.os;

import java.lang.foreign.SegmentAllocator;

/**
 * Copies to and from another process's memory, by {@code process_vm_readv} and {@code
 * process_vm_writev}. A copy allocates nothing. For one thread at a time.
 */
public final class ProcessVm {
  /** The kernel moves less than 2 GiB in one call. */
  private static final long MAX_CALL_BYTES = 1L << 30;

  private static final int IOVEC_BYTES = 16;

  private static final NativeFunction READV = NativeFunction.inLibc("process_vm_readv");
  private static final NativeFunction WRITEV = NativeFunction.inLibc("process_vm_writev");

  private final long localVector;
  private final long remoteVector;

  /** It lasts as long as the allocator's memory. */
  public ProcessVm(SegmentAllocator allocator) {
    localVector = allocator.allocate(2 * IOVEC_BYTES, Long.BYTES).address();
    remoteVector = localVector + IOVEC_BYTES;
  }

  /** Returns false if the kernel refuses, which it may do after copying a part. */
  public boolean read(long pid, long remote, long local, long length) {
    return copy(READV, pid, local, remote, length);
  }

  /** Returns false if the kernel refuses, which it may do after copying a part. */
  public boolean write(long pid, long local, long remote, long length) {
    return copy(WRITEV, pid, local, remote, length);
  }

  private boolean copy(NativeFunction function, long pid, long local, long remote, long length) {
    for (long done = 0; done < length; ) {
      long piece = Math.min(MAX_CALL_BYTES, length - done);
      Pointers.writePair(localVector, local + done, piece);
      Pointers.writePair(remoteVector, remote + done, piece);
      long count = function.callIgnoringErrno(pid, localVector, 1, remoteVector, 1, 0);
      if (count <= 0) {
        return false;
      }
      done += count;
    }
    return true;
  }
}

package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.NativeMemory;

/**
 * Lets two cores copy one long message. While the owner of an inbox reads the first half, it
 * describes the second half in this cache line of the inbox, for the sender to write. Whichever
 * claims that half first copies it, so a sender that is not polling delays nobody.
 *
 * <pre>
 * STATE   NONE, the pid of the sender that may help, TAKEN, DONE or FAILED
 * FROM    the half's address in the sender
 * TO      its address in the owner
 * BYTES   its length
 * </pre>
 */
record CooperativeCopy(long line) {
  static final long TAKEN = -1;
  static final long DONE = -2;
  static final long FAILED = -3;

  private static final long NONE = 0;
  private static final long FROM = 8;
  private static final long TO = 16;
  private static final long BYTES = 24;

  static CooperativeCopy of(long inbox) {
    return new CooperativeCopy(inbox + InboxLayout.COPY);
  }

  void ask(long senderPid, long from, long to, long bytes) {
    NativeMemory.putLong(line + FROM, from);
    NativeMemory.putLong(line + TO, to);
    NativeMemory.putLong(line + BYTES, bytes);
    // Release: whoever takes the half sees its description.
    NativeMemory.putLongRelease(line, senderPid);
  }

  /** The owner takes the half back, unless the sender has it. */
  boolean withdraw(long senderPid) {
    return NativeMemory.compareAndSetLong(line, senderPid, NONE);
  }

  /** Acquire: after {@link #DONE} the owner sees the bytes that the sender wrote. */
  long state() {
    return NativeMemory.getLongAcquire(line);
  }

  /** The description is read only after this, and then stands until {@link #finish}. */
  boolean take(long ownPid) {
    return state() == ownPid && NativeMemory.compareAndSetLong(line, ownPid, TAKEN);
  }

  long from() {
    return NativeMemory.getLong(line + FROM);
  }

  long to() {
    return NativeMemory.getLong(line + TO);
  }

  long bytes() {
    return NativeMemory.getLong(line + BYTES);
  }

  void finish(boolean copied) {
    NativeMemory.putLongRelease(line, copied ? DONE : FAILED);
  }
}

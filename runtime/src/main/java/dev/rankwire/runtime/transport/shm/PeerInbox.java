package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.NativeMemory;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;

/** Another process's inbox, and whether that process still reads it. */
final class PeerInbox {
  final int peer;
  final InboxAddress address;
  final CmaLink cma;

  private final InboxLayout layout;

  /** No {@code Path}, since asking whether one exists allocates. */
  private final File process;

  /** Zero while it is not mapped. */
  private long memory;

  PeerInbox(int peer, InboxAddress address, OwnInbox own) {
    layout = own.layout;
    this.peer = peer;
    this.address = address;
    cma = new CmaLink(address.pid(), own.cma);
    process = new File("/proc", Long.toString(address.pid()));
  }

  /** Returns false if the inbox has closed, or its process id belongs to another process. */
  boolean map(Arena arena) throws IOException {
    long mapped = MemoryFile.map(address.pid(), address.descriptor(), layout.bytes(), false, arena);
    if (NativeMemory.getLongAcquire(mapped + InboxLayout.IDENTITY) != address.token()) {
      return false;
    }
    memory = mapped;
    cma.cooperateAt(CooperativeCopy.of(mapped));
    return true;
  }

  /** Must be called before the mapping's arena closes, unless the whole transport is closing. */
  void forgetMapping() {
    memory = 0;
    cma.cooperateAt(null);
  }

  /** Where it holds the {@link InboxAddress} of the sender that has this slot. */
  long senderEntry(int slot) {
    return memory + InboxLayout.senderOffset(slot);
  }

  RingWriter newWriter(int slot, LineWarmer warmer) {
    return new RingWriter(memory, layout, slot, warmer, cma);
  }

  boolean hasEnded() {
    return (memory != 0 && NativeMemory.getLongAcquire(memory + InboxLayout.IDENTITY) == 0)
        || !process.exists();
  }
}

package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.bootstrap.KernelRandom;
import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import java.io.IOException;
import java.lang.foreign.Arena;

/** An inbox that this rank has created, and the objects that receive through it. */
final class OwnInbox implements AutoCloseable {
  /** Holds the mappings that last as long as this inbox. */
  final Arena mappings = Arena.ofShared();

  /** Where it is mapped in this process. */
  final long memory;

  /** Its peers' inboxes have the same. */
  final InboxLayout layout;

  final InboxAddress address;
  final InboxReader reader;
  final CmaTransfers cma;

  private final MemoryFile file;

  /**
   * @param peerBySlot the peer that has each sender slot, which the caller may fill in later
   */
  OwnInbox(TransportContext context, InboxLayout layout, int[] peerBySlot) {
    this.layout = layout;
    long pid = ProcessHandle.current().pid();
    try {
      file = new MemoryFile();
      memory = MemoryFile.map(pid, file.descriptor(), layout.bytes(), true, mappings);
    } catch (IOException e) {
      throw new TransportException(
          "cannot create shared memory: "
              + e
              + ". "
              + OpenFileLimit.adviceOr("Leave shm out of RANKWIRE_TRANSPORTS."),
          e);
    }
    address = new InboxAddress(pid, file.descriptor(), KernelRandom.nextLong() | 1);
    NativeMemory.putLongRelease(memory + InboxLayout.IDENTITY, address.token());
    reader = new InboxReader(memory, layout, peerBySlot, context.sink());
    cma = new CmaTransfers(memory, context.bootstrap()::launcherPid, context.registry(), mappings);
  }

  /** Also tells the peers that have it mapped that nobody reads it. */
  @Override
  public void close() {
    NativeMemory.putLongRelease(memory + InboxLayout.IDENTITY, 0);
    file.close();
    mappings.close();
  }
}

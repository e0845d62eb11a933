package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.bootstrap.KernelRandom;
import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.JobSecret;
import dev.rankwire.runtime.transport.TransportException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;

/** An inbox that this rank has made, at {@code memory} in its own address space. */
record OwnInbox(MemoryFile file, long memory, InboxAddress address) {
  /** It is mapped for as long as {@code mappings} is open. */
  static OwnInbox create(Arena mappings) {
    long pid = ProcessHandle.current().pid();
    try {
      MemoryFile file = new MemoryFile();
      long memory = MemoryFile.map(pid, file.descriptor(), InboxLayout.BYTES, true, mappings);
      long token = KernelRandom.nextLong() | 1;
      NativeMemory.putLongRelease(memory + InboxLayout.IDENTITY, token);
      return new OwnInbox(file, memory, new InboxAddress(pid, file.descriptor(), token));
    } catch (IOException e) {
      throw new TransportException(
          "cannot create shared memory: "
              + e
              + ". "
              + OpenFileLimit.adviceOr("Leave shm out of RANKWIRE_TRANSPORTS."),
          e);
    }
  }

  /** Tells those who have it mapped that it is read no more. */
  void close() {
    NativeMemory.putLongRelease(memory + InboxLayout.IDENTITY, 0);
    file.close();
  }
}

package dev.rankwire.runtime.io;

import dev.rankwire.os.Memory;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/** Native memory that any thread may free at once, which no kind of arena offers cheaply. */
final class Scratch implements AutoCloseable {
  private long address;
  private long capacity;

  /** The address of at least so many bytes. What it held before may be lost. */
  long reserve(long bytes) {
    if (bytes > capacity) {
      close();
      address = Memory.malloc(bytes);
      if (address == 0) {
        throw new MpiFailure(
            ErrorClass.NO_MEM, "there is no memory for " + bytes + " bytes of a file's data");
      }
      capacity = bytes;
    }
    return address;
  }

  @Override
  public void close() {
    if (address != 0) {
      Memory.free(address);
    }
    address = 0;
    capacity = 0;
  }
}

package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.os.Memory;
import dev.rankwire.runtime.memory.NativeMemory;

/** Memory that is pinned and known to one device. */
public final class MemoryRegion implements AutoCloseable {
  /** What the device and the peers may do, beyond the device's reading it. */
  public enum Access {
    LOCAL(Constants.IBV_ACCESS_LOCAL_WRITE),
    /** Suits pages that are mapped read-only. */
    PEERS_READ_ONLY(Constants.IBV_ACCESS_REMOTE_READ),
    PEERS_READ(Constants.IBV_ACCESS_LOCAL_WRITE | Constants.IBV_ACCESS_REMOTE_READ),
    PEERS_WRITE(
        Constants.IBV_ACCESS_LOCAL_WRITE
            | Constants.IBV_ACCESS_REMOTE_READ
            | Constants.IBV_ACCESS_REMOTE_WRITE);

    private final int flags;

    Access(int flags) {
      this.flags = flags;
    }
  }

  private final Library library;
  private final long handle;
  private final long address;
  private final long mappedBytes;
  private final int localKey;
  private final int remoteKey;

  private MemoryRegion(Device device, long address, long bytes, Access access, boolean owned) {
    this.library = device.library;
    this.handle = library.create("ibv_reg_mr", device.domain, address, bytes, access.flags);
    this.address = address;
    this.mappedBytes = owned ? bytes : 0;
    this.localKey = NativeMemory.getInt(handle + Structs.Mr.LKEY);
    this.remoteKey = NativeMemory.getInt(handle + Structs.Mr.RKEY);
  }

  /** Registers the caller's memory. */
  public static MemoryRegion register(Device device, long address, long bytes, Access access) {
    return new MemoryRegion(device, address, bytes, access, false);
  }

  /** Registers new zeroed memory, which lasts until {@link #close}. */
  public static MemoryRegion allocate(Device device, long bytes, Access access) {
    long address = VerbsException.unlessFailed("mmap", Memory.mmapAnonymous(bytes));
    try {
      return new MemoryRegion(device, address, bytes, access, true);
    } catch (VerbsException e) {
      Memory.munmap(address, bytes);
      throw e;
    }
  }

  public long address() {
    return address;
  }

  public int localKey() {
    return localKey;
  }

  public int remoteKey() {
    return remoteKey;
  }

  @Override
  public void close() {
    library.release("ibv_dereg_mr", handle);
    if (mappedBytes > 0) {
      VerbsException.unlessFailed("munmap", Memory.munmap(address, mappedBytes));
    }
  }
}

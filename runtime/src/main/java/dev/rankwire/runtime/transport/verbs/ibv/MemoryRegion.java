package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.os.Memory;
import dev.rankwire.runtime.memory.NativeMemory;

/** Memory that is pinned and known to one device. */
public final class MemoryRegion implements AutoCloseable {
  /**
   * What the device and the peers may do, beyond the device's reading it. Memory for long messages
   * has relaxed ordering: its bytes are in place only once a later completion or read says so.
   */
  public enum Access {
    LOCAL(Constants.IBV_ACCESS_LOCAL_WRITE),
    /** Suits pages that are mapped read-only. */
    PEERS_READ_ONLY(Constants.IBV_ACCESS_REMOTE_READ | Constants.IBV_ACCESS_RELAXED_ORDERING),
    PEERS_READ(PEERS_READ_ONLY.flags | Constants.IBV_ACCESS_LOCAL_WRITE),
    PEERS_WRITE_RELAXED(PEERS_READ.flags | Constants.IBV_ACCESS_REMOTE_WRITE),
    /** For memory that its owner reads with no completion to tell it when. */
    PEERS_WRITE(PEERS_WRITE_RELAXED.flags & ~Constants.IBV_ACCESS_RELAXED_ORDERING),
    PEERS_WRITE_AND_ATOMICS(PEERS_WRITE.flags | Constants.IBV_ACCESS_REMOTE_ATOMIC);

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
    this.handle = registerWith(device, address, bytes, access.flags);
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

  /** Optional flags came with {@code ibv_reg_mr_iova2}, which drops those that a kernel lacks. */
  private static long registerWith(Device device, long address, long bytes, int flags) {
    int required = flags & ~Constants.IBV_ACCESS_RELAXED_ORDERING;
    return flags != required && device.library.has("ibv_reg_mr_iova2")
        ? device.library.create("ibv_reg_mr_iova2", device.domain, address, bytes, address, flags)
        : device.library.create("ibv_reg_mr", device.domain, address, bytes, required);
  }

  @Override
  public void close() {
    library.release("ibv_dereg_mr", handle);
    if (mappedBytes > 0) {
      VerbsException.unlessFailed("munmap", Memory.munmap(address, mappedBytes));
    }
  }
}

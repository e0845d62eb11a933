package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_LOCAL_WRITE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_RELAXED_ORDERING;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_REMOTE_ATOMIC;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_REMOTE_WRITE;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.Mr;

/** A memory region. Its two keys differ, as they may, and neither is ever used again. */
final class PinnedRegion extends Resource {
  private final OpenDevice.Domain domain;
  private final long start;
  private final long bytes;
  private final int access;
  private final int localKey;

  PinnedRegion(OpenDevice.Domain domain, long start, long bytes, int access) {
    super(domain.process);
    boolean peersWrite = (access & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)) != 0;
    Breach.unless(
        !peersWrite || (access & IBV_ACCESS_LOCAL_WRITE) != 0, "remote write needs local write");
    Breach.unless(bytes > 0, "an empty region is registered");
    pin(start, bytes);
    use(domain);
    this.domain = domain;
    this.start = start;
    this.bytes = bytes;
    this.access = access;
    this.localKey = 2 * fabric.nextNumber();
    fabric.regions.put(localKey, this);
    NativeMemory.putInt(handle + Mr.LKEY, localKey);
    NativeMemory.putInt(handle + Mr.RKEY, localKey + 1);
    process.add(ModelCounter.REGISTRATIONS, 1);
    process.add(ModelCounter.RELAXED_REGISTRATIONS, isRelaxed() ? 1 : 0);
  }

  static PinnedRegion local(OpenDevice.Domain domain, int key, long start, long bytes, int access) {
    return check("local", domain.fabric.regions.get(key), domain, start, bytes, access);
  }

  static PinnedRegion remote(
      OpenDevice.Domain domain, int key, long start, long bytes, int access) {
    return check("remote", domain.fabric.regions.get(key - 1), domain, start, bytes, access);
  }

  boolean isRelaxed() {
    return (access & IBV_ACCESS_RELAXED_ORDERING) != 0;
  }

  @Override
  void destroy() {
    domain.device.card.finishAtomic();
    fabric.wire.placeWritesTo(this);
    super.destroy();
    fabric.regions.remove(localKey);
  }

  private static PinnedRegion check(
      String side,
      PinnedRegion region,
      OpenDevice.Domain domain,
      long start,
      long bytes,
      int access) {
    if (region == null || region.domain != domain) {
      throw new Breach("a " + side + " key names no region of the queue pair's domain");
    }
    if (start < region.start || start + bytes > region.start + region.bytes) {
      throw new Breach("a " + side + " access of " + bytes + " bytes leaves its region");
    }
    if ((region.access & access) != access) {
      throw new Breach("a " + side + " region does not grant access " + access);
    }
    return region;
  }
}

package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.verbs.rail.LoopbackAtomics;

/** Exposed memory as its owner updates it. All atomics on it go through the owner's first rail. */
record AtomicMemory(BulkTransfer.Exposure exposure, LoopbackAtomics device, long address, int key)
    implements RemoteMemory.AtomicExposure {
  @Override
  public byte[] descriptor() {
    return exposure.descriptor();
  }

  @Override
  public long fetchAndAdd(long offset, long addend) {
    return device.fetchAndAdd(address + offset, key, addend);
  }

  @Override
  public long compareAndSwap(long offset, long expected, long value) {
    return device.compareAndSwap(address + offset, key, expected, value);
  }

  @Override
  public void close() {
    exposure.close();
  }
}

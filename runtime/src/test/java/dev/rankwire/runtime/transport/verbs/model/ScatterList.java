package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;
import static dev.rankwire.runtime.memory.NativeMemory.getInt;
import static dev.rankwire.runtime.memory.NativeMemory.getLong;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_LOCAL_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.Sge;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The local memory of a work request. Its keys are checked whenever the card touches it. */
record ScatterList(OpenDevice.Domain domain, List<Entry> entries) {
  record Entry(long address, int bytes, int key) {}

  static ScatterList at(OpenDevice.Domain domain, long list, int count, int most) {
    Breach.unless(count >= 0 && count <= most, "more scatter entries than the queue was made for");
    List<Entry> entries = new ArrayList<>(count);
    for (long sge = list; entries.size() < count; sge += Sge.BYTES) {
      int bytes = getInt(sge + Sge.LENGTH);
      Breach.unless(bytes > 0, "a scatter entry of no bytes, which some cards read as 2 GiB");
      entries.add(new Entry(getLong(sge + Sge.ADDR), bytes, getInt(sge + Sge.LKEY)));
    }
    return new ScatterList(domain, entries);
  }

  int bytes() {
    int sum = 0;
    for (Entry entry : entries) {
      sum += entry.bytes;
    }
    return sum;
  }

  void check(int access) {
    for (Entry entry : entries) {
      PinnedRegion.local(domain, entry.key, entry.address, entry.bytes, access);
    }
  }

  /** Needs no key, as for inline data. */
  byte[] gather() {
    byte[] data = new byte[bytes()];
    int done = 0;
    for (Entry entry : entries) {
      MemorySegment.copy(ALL, JAVA_BYTE, entry.address, data, done, entry.bytes);
      done += entry.bytes;
    }
    return data;
  }

  void scatter(byte[] data) {
    check(IBV_ACCESS_LOCAL_WRITE);
    Breach.unless(data.length <= bytes(), "a message is longer than its receive buffer");
    int done = 0;
    for (Entry entry : entries) {
      int part = Math.min(entry.bytes, data.length - done);
      MemorySegment.copy(data, done, ALL, JAVA_BYTE, entry.address, part);
      done += part;
    }
  }
}

package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.getInt;
import static dev.rankwire.runtime.memory.NativeMemory.getLong;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_LOCAL_WRITE;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.RecvWr;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.SrqInitAttr;
import java.util.ArrayDeque;

/** A receive queue: a shared one, or a queue pair's own. */
final class Receives extends Resource {
  record Buffer(long id, ScatterList memory) {}

  private static final int ENTRY_BYTES = 32;

  final ArrayDeque<Buffer> waiting = new ArrayDeque<>();

  /** Buffers that are posted, and whose completions have not been polled. */
  int occupied;

  private final OpenDevice.Domain domain;
  private final int depth;
  private final int scatterEntries;

  Receives(OpenDevice.Domain domain, int depth, int scatterEntries) {
    super(domain.process);
    Breach.unless(depth <= Profile.QUEUE_DEPTH, "a receive queue is deeper than the card allows");
    Breach.unless(scatterEntries <= Profile.SCATTER_ENTRIES, "too many scatter entries");
    pinQueue(depth, ENTRY_BYTES);
    use(domain);
    this.domain = domain;
    this.depth = depth;
    this.scatterEntries = scatterEntries;
  }

  static Receives shared(OpenDevice.Domain domain, long attributes) {
    int most = domain.fabric.profile.sharedReceives;
    int depth = getInt(attributes + SrqInitAttr.MAX_WR);
    Refusal.unless(most > 0, Errno.EOPNOTSUPP);
    Breach.unless(depth <= most, "a shared receive queue is deeper than the card allows");
    return new Receives(domain, depth, getInt(attributes + SrqInitAttr.MAX_SGE));
  }

  void post(long first) {
    process.add(ModelCounter.RECEIVE_POSTS, 1);
    for (long wr = first; wr != 0; wr = getLong(wr + RecvWr.NEXT)) {
      Breach.unless(occupied < depth, "a receive queue overflows");
      ScatterList memory =
          ScatterList.at(
              domain, getLong(wr + RecvWr.SG_LIST), getInt(wr + RecvWr.NUM_SGE), scatterEntries);
      memory.check(IBV_ACCESS_LOCAL_WRITE);
      waiting.add(new Buffer(getLong(wr + RecvWr.WR_ID), memory));
      occupied++;
      process.add(ModelCounter.RECEIVE_BUFFERS_POSTED, 1);
    }
  }
}

package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.getInt;
import static dev.rankwire.runtime.memory.NativeMemory.getLong;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_SEND_FENCE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_SEND_INLINE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_SEND_SIGNALED;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_SUCCESS;

import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.SendWr;

/** A copy of an {@code ibv_send_wr}, which the caller may reuse once it is posted. */
final class WorkRequest {
  final long id;

  /** Counts the queue pair's requests from 1. */
  final long sequence;

  final Opcode operation;
  final boolean signalled;
  final boolean fenced;
  final ScatterList local;
  final int bytes;
  final long remoteAddress;
  final int remoteKey;
  final long compareOrAdd;
  final long swap;
  final Route.Handle destination;
  final int destinationQueuePair;
  final int queueKey;

  /** Inline data, or what an atomic operation has fetched. */
  byte[] data;

  int status = IBV_WC_SUCCESS;
  int timesNotReady;

  /** The clock's reading when a packet of it was first lost, or 0. */
  long unansweredSince;

  WorkRequest(ModelQueuePair pair, long wr, long sequence) {
    Profile profile = pair.fabric.profile;
    int flags = getInt(wr + SendWr.SEND_FLAGS);
    this.sequence = sequence;
    id = getLong(wr + SendWr.WR_ID);
    operation = Opcode.of(getInt(wr + SendWr.OPCODE));
    signalled = pair.signalsAll || (flags & IBV_SEND_SIGNALED) != 0;
    fenced = (flags & IBV_SEND_FENCE) != 0;
    local =
        ScatterList.at(
            pair.domain, getLong(wr + SendWr.SG_LIST), getInt(wr + SendWr.NUM_SGE), pair.gathers);
    bytes = local.bytes();
    remoteAddress = getLong(wr + SendWr.REMOTE_ADDR);
    remoteKey = getInt(wr + (operation.isAtomic() ? SendWr.ATOMIC_RKEY : SendWr.RKEY));
    compareOrAdd = getLong(wr + SendWr.COMPARE_ADD);
    swap = getLong(wr + SendWr.SWAP);
    destination = pair.reliable ? null : Resource.live(Route.Handle.class, getLong(wr + SendWr.AH));
    destinationQueuePair = getInt(wr + SendWr.REMOTE_QPN);
    queueKey = getInt(wr + SendWr.REMOTE_QKEY);

    Breach.unless(bytes <= profile.maxMessage, "a message is longer than the port allows");
    Breach.unless(
        pair.reliable || (operation == Opcode.SEND && bytes <= Card.MTU),
        "a datagram must be a send of one packet");
    if (operation.isAtomic()) {
      Breach.unless(profile.hasAtomics(), "the card has no atomics");
      Breach.unless(
          bytes == Long.BYTES && remoteAddress % Long.BYTES == 0,
          "an atomic operation takes eight aligned bytes");
    }
    if ((flags & IBV_SEND_INLINE) != 0) {
      Breach.unless(!operation.fetches(), "only a send or a write can be inline");
      Breach.unless(bytes <= pair.inlineBytes, "more inline data than the queue pair takes");
      data = profile.honoursInline() ? local.gather() : null;
    }
  }

  /** What a send or a write carries. Unless it is inline, it is read only now. */
  byte[] payload() {
    if (data != null) {
      return data;
    }
    local.check(0);
    return local.gather();
  }
}

package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_EVENT_QP_LAST_WQE_REACHED;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_RECV;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_SUCCESS;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_WR_FLUSH_ERR;

import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * The receiving half of a queue pair. An acknowledgement says that the card has a write, and not
 * that memory has it. The bytes of a write land in any order. Writes land in order, except that any
 * may pass one to a region with relaxed ordering. Only a later send, atomic operation, or read of
 * at least one byte, on the same queue pair, forces them all into memory.
 */
final class Responder {
  /** A part of a write, and the turn of the wire at which it lands. */
  private record Part(PinnedRegion region, long address, MemorySegment data, long due) {
    void place() {
      MemorySegment.copy(data, 0, NativeMemory.ALL, address, data.byteSize());
    }
  }

  private static final int GLOBAL_HEADER_BYTES = 40;
  private static final int LONG_DELAY_TURNS = 64;

  private final ModelQueuePair pair;
  private final List<Part> unplaced = new ArrayList<>();
  private long lastOrderedDue;
  private boolean lastReceiveReported;

  Responder(ModelQueuePair pair) {
    this.pair = pair;
  }

  boolean isIdle() {
    return unplaced.isEmpty()
        && (pair.state != IBV_QPS_ERR || !pair.sharesReceives || lastReceiveReported);
  }

  /** Returns false for "receiver not ready". */
  boolean accept(WorkRequest request) {
    int access = request.operation.access;
    Breach.unless((pair.access & access) == access, "the queue pair does not allow it");
    switch (request.operation) {
      case SEND -> {
        if (pair.receives.waiting.isEmpty()) {
          return false;
        }
        placeAll();
        receive(request.payload());
      }
      case WRITE -> write(request);
      case READ -> {
        if (request.bytes > 0) {
          placeAll();
        }
      }
      case COMPARE_AND_SWAP, FETCH_AND_ADD -> {
        regionOf(request);
        placeAll();
        pair.process.add(ModelCounter.ATOMICS, 1);
        request.data = pair.card.startAtomic(request);
      }
    }
    return true;
  }

  void acceptDatagram(byte[] payload) {
    if (!pair.receives.waiting.isEmpty()) {
      byte[] packet = new byte[GLOBAL_HEADER_BYTES + payload.length];
      System.arraycopy(payload, 0, packet, GLOBAL_HEADER_BYTES, payload.length);
      receive(packet);
    }
  }

  /** The data of a read or an atomic operation that was accepted earlier. */
  byte[] respond(WorkRequest request) {
    pair.card.finishAtomic();
    if (request.operation.isAtomic()) {
      return request.data;
    }
    if (request.bytes > 0) {
      regionOf(request);
    }
    return NativeMemory.toBytes(request.remoteAddress, request.bytes);
  }

  void advance(SplittableRandom random) {
    long turn = pair.fabric.wire.turn;
    place(part -> part.due <= turn);
    if (pair.state == IBV_QPS_ERR) {
      flush(random);
    }
  }

  /** As the queue pair is destroyed. Until LAST_WQE_REACHED, it may hold a shared buffer. */
  void abandonReceive() {
    if (pair.state == IBV_QPS_ERR
        && pair.sharesReceives
        && !lastReceiveReported
        && pair.receives.waiting.poll() != null) {
      pair.process.add(ModelCounter.LOST_RECEIVES, 1);
    }
  }

  void placeAll() {
    place(_ -> true);
  }

  void placeIfAnyGoTo(PinnedRegion region) {
    if (unplaced.stream().anyMatch(part -> part.region == region)) {
      placeAll();
    }
  }

  private void place(Predicate<Part> ready) {
    if (!unplaced.isEmpty()) {
      pair.card.finishAtomic();
      unplaced.stream().filter(ready).forEach(Part::place);
      unplaced.removeIf(ready);
    }
  }

  private void write(WorkRequest request) {
    if (request.bytes == 0) {
      return;
    }
    PinnedRegion region = regionOf(request);
    MemorySegment data = MemorySegment.ofArray(request.payload());
    SplittableRandom random = pair.fabric.random;
    // A card does not tear an aligned word.
    long cut =
        Math.max(
            0,
            ((request.remoteAddress + random.nextInt(request.bytes)) & -8) - request.remoteAddress);
    long earliest = Math.max(pair.fabric.wire.turn, region.isRelaxed() ? 0 : lastOrderedDue);
    for (long[] span : new long[][] {{cut, request.bytes - cut}, {0, cut}}) {
      long due = earliest + delay(region, random);
      lastOrderedDue = region.isRelaxed() ? lastOrderedDue : Math.max(lastOrderedDue, due);
      unplaced.add(
          new Part(region, request.remoteAddress + span[0], data.asSlice(span[0], span[1]), due));
    }
    pair.fabric.wire.schedule(pair);
  }

  private long delay(PinnedRegion region, SplittableRandom random) {
    if (region.isRelaxed() && pair.fabric.holdsRelaxedWrites) {
      return Integer.MAX_VALUE;
    }
    boolean slow = random.nextInt(region.isRelaxed() ? 3 : 32) == 0;
    return random.nextInt(slow ? LONG_DELAY_TURNS : 2);
  }

  private PinnedRegion regionOf(WorkRequest request) {
    return PinnedRegion.remote(
        pair.domain,
        request.remoteKey,
        request.remoteAddress,
        request.bytes,
        request.operation.access);
  }

  private void receive(byte[] message) {
    pair.card.finishAtomic();
    pair.receives.waiting.element().memory().scatter(message);
    completeReceive(IBV_WC_SUCCESS, message.length);
  }

  /** Of a shared queue, only a buffer that the queue pair has taken already is flushed. */
  private void flush(SplittableRandom random) {
    if (!pair.sharesReceives) {
      while (!pair.receives.waiting.isEmpty()) {
        completeReceive(IBV_WC_WR_FLUSH_ERR, 0);
      }
    } else if (!lastReceiveReported && random.nextInt(4) == 0) {
      if (!pair.receives.waiting.isEmpty() && random.nextBoolean()) {
        completeReceive(IBV_WC_WR_FLUSH_ERR, 0);
      }
      lastReceiveReported = true;
      pair.domain.device.raise(IBV_EVENT_QP_LAST_WQE_REACHED, pair);
    }
  }

  private void completeReceive(int status, int bytes) {
    long id = pair.receives.waiting.remove().id();
    pair.receiveCompletions.add(new Completions.Entry(pair, id, status, IBV_WC_RECV, bytes, 0));
  }
}

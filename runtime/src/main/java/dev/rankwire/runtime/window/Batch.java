package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.Runs;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import java.lang.foreign.MemorySegment.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The commands for one target that travel in one request, and what becomes of their reply. */
final class Batch {
  /** Room for a header, and for the runs and bytes of any one element. */
  private static final int MIN_ROOM = 256;

  /** What the origin remembers of one command. */
  private static final class Slot {
    final Region result = new Region();
    @Nullable Scope held;
    @Nullable RmaRequest request;
    boolean fetches;
    long low;
    long high;
  }

  private final Region request;
  private final Region reply;
  private final Region message = new Region();
  private final RunTable runs = new RunTable();
  private final List<Slot> slots = new ArrayList<>();

  Target target;

  /** Its place among all the window's batches. */
  long number;

  private int commands;
  private int requestBytes;

  /** As {@link #requestBytes}, but counting fetched bytes too. So it bounds the reply as well. */
  private int load;

  private @Nullable Send send;
  private @Nullable Receive answer;

  Batch(Target target, Allocations allocations) {
    request = allocations.allocate(RmaWireFormat.CAPACITY);
    reply = allocations.allocate(RmaWireFormat.CAPACITY);
    this.target = target;
  }

  void begin(Target next, long place) {
    target = next;
    number = place;
    commands = 0;
    requestBytes = RmaWireFormat.REQUEST_TYPE_BYTES;
    load = requestBytes;
    NativeMemory.putLong(request.address(), RmaWireFormat.ACCESS);
  }

  boolean hasRoom() {
    return RmaWireFormat.CAPACITY - load >= MIN_ROOM;
  }

  void endWithUnlock() {
    NativeMemory.putLong(request.address(), RmaWireFormat.ACCESS_AND_UNLOCK);
  }

  /** Takes as much as fits of an access, after its first {@code skip} bytes. Returns how much. */
  long add(RmaOperation operation, TypeMap type, long skip, @Nullable RmaRequest waiting) {
    long header = request.address() + requestBytes;
    int room = RmaWireFormat.CAPACITY - load - RmaWireFormat.HEADER_BYTES;
    runs.beginWriting(header + RmaWireFormat.HEADER_BYTES, room);
    Runs.visit(type, operation.offset, skip, Math.min(room, operation.bytes - skip), runs);
    int bytes = (int) (runs.covered() - runs.covered() % operation.unitBytes());
    RmaWireFormat.writeHeader(header, operation, runs.entries(), bytes);
    int described = RmaWireFormat.HEADER_BYTES + runs.entries() * RunTable.ENTRY_BYTES;
    load += described + RmaWireFormat.padded(bytes);
    requestBytes += described;
    if (operation.kind.sends) {
      operation.origin.read(skip, header + described, bytes);
      requestBytes += RmaWireFormat.padded(bytes);
    }
    remember(operation, skip, bytes, waiting);
    return bytes;
  }

  void send(WindowGroup group) {
    answer = group.receive(reply, target.member, WindowGroup.REPLY);
    send =
        group.send(message.set(request).slice(0, requestBytes), target.member, WindowGroup.REQUEST);
  }

  boolean isAnswered() {
    return answer != null && send != null && answer.isDone() && send.isDone();
  }

  /** Hands out the results of a batch that {@link #isAnswered}. */
  void finish() {
    MpiFailure lost = Objects.requireNonNull(answer).failure();
    answer.release();
    Objects.requireNonNull(send).release();
    answer = null;
    send = null;
    long at = reply.address();
    for (int i = 0; i < commands; i++) {
      at += finish(slots.get(i), at, lost);
    }
    if (commands == 0) {
      target.finishPiece(null, lost);
    }
  }

  /** Returns the bytes of the reply that belong to the command. */
  private int finish(Slot slot, long status, @Nullable MpiFailure lost) {
    long bytes = slot.result.size();
    MpiFailure failure = lost;
    if (failure == null && NativeMemory.getLong(status) == RmaWireFormat.DEVICE_FAILED) {
      failure = DeviceAtomics.failure(target.member, null);
    } else if (failure == null && NativeMemory.getLong(status) != RmaWireFormat.DONE) {
      failure =
          NativeMemory.getLong(status) == RmaWireFormat.WRONG_BYTE_ORDER
              ? RmaOperation.byteOrderMismatch(target.member)
              : RmaOperation.notAttached(target.member, slot.low, slot.high);
    }
    if (slot.fetches) {
      if (failure == null) {
        slot.result.write(0, status + RmaWireFormat.STATUS_BYTES, bytes);
      }
      slot.result.clear();
      ArenaHolds.release(slot.held);
      slot.held = null;
      target.piecesUsingBuffers--;
    }
    target.finishPiece(slot.request, failure);
    slot.request = null;
    return RmaWireFormat.STATUS_BYTES + RmaWireFormat.padded(bytes);
  }

  private void remember(
      RmaOperation operation, long skip, int bytes, @Nullable RmaRequest waiting) {
    if (commands == slots.size()) {
      slots.add(new Slot());
    }
    Slot slot = slots.get(commands++);
    slot.low = operation.low;
    slot.high = operation.high;
    slot.fetches = operation.kind.fetches;
    if (slot.fetches) {
      slot.result.set(operation.result).slice(skip, bytes);
      slot.held = ArenaHolds.acquire(operation.result.scope());
      slot.request = waiting;
      target.piecesUsingBuffers++;
      if (waiting != null) {
        waiting.addPiece();
      }
    }
  }
}

package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.Runs;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.MemorySegment.Scope;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's side of a window: it checks each access against its target, and picks the path. */
@SuppressWarnings("EnumOrdinal") // Plain arrays, so that counting costs one store.
public final class Window {
  private final Rank rank;
  private final WindowGroup group;
  private final WindowSegments segments;
  private final Target[] targets;
  private final ActiveMessages remote;
  private final Epochs epochs;
  private final LocalRma localRma;
  private final @Nullable DeviceAtomics deviceAtomics;
  private final RmaOperation operations = new RmaOperation();
  private final Region view = new Region();
  private final Runnable detachAll;
  private final long[] accessCounts = new long[RmaPath.values().length];
  private final long[] byteCounts = new long[RmaPath.values().length];

  /**
   * Collective. If it fails on one rank, it fails on all.
   *
   * @param membership a communicator for this window alone
   * @param memory this rank's memory; it throws if the arguments are wrong
   */
  public Window(Rank rank, Membership membership, Supplier<WindowMemory> memory) {
    this.rank = rank;
    group = new WindowGroup(rank.messenger(), rank.progress(), membership);
    segments =
        WindowSegments.create(group, rank.registry().lists(Setting.TRANSPORTS, "shm"), memory);
    localRma = new LocalRma(group.allocations);
    deviceAtomics = segments.deviceAtomics(localRma);
    targets = segments.targets.toArray(Target[]::new);
    ControlBlock control = Objects.requireNonNull(segments.self().control);
    remote =
        new ActiveMessages(
            group,
            segments.areAllMapped()
                ? null
                : new ActiveMessageTarget(group, segments.own, control, localRma, deviceAtomics));
    epochs = new Epochs(group, segments.targets, remote);
    remote.open();
    detachAll = segments.own::detachAll;
    rank.atEnd(detachAll);
  }

  public Flavor flavor() {
    return segments.flavor;
  }

  public int size() {
    return targets.length;
  }

  public Epochs epochs() {
    return epochs;
  }

  /** The size of a member's segment. It is 0 in a dynamic window. */
  public long bytesOf(int member) {
    return targets[member].bytes;
  }

  public long unitOf(int member) {
    return targets[member].unit;
  }

  /** The native address of this rank's segment, or 0 if it has none. */
  public long address() {
    return segments.flavor == Flavor.DYNAMIC ? 0 : mappedSegmentOf(group.self()).address();
  }

  /** This rank's segment of an allocated window, or any rank's of a shared one. */
  public MemorySegment segmentOf(int member) {
    MemorySegment segment = segments.segmentOf(member);
    if (segment == null) {
      throw new MpiFailure(
          ErrorClass.RMA_FLAVOR, "the window did not allocate its memory, but has the program's");
    }
    return segment;
  }

  /** A member's segment if this rank can load from it, and otherwise one of no bytes. */
  public MemorySegment mappedSegmentOf(int member) {
    Region memory = targets[member].memory;
    if (segments.flavor == Flavor.DYNAMIC) {
      throw new MpiFailure(ErrorClass.RMA_FLAVOR, "a dynamic window has no memory of its own");
    } else if (memory == null || (segments.flavor == Flavor.CREATED && memory.address() == 0)) {
      return MemorySegment.NULL;
    }
    return segments.flavor.allocates()
        ? segmentOf(member)
        : NativeMemory.ALL.asSlice(memory.address(), memory.size());
  }

  /** The buffers of a dynamic window. */
  public Attachments attachments() {
    if (segments.flavor != Flavor.DYNAMIC) {
      throw new MpiFailure(
          ErrorClass.RMA_FLAVOR,
          "only a dynamic window, from new Win(info, comm), has attachments");
    }
    return segments.own;
  }

  /** How many accesses this rank has started by a path. */
  public long accesses(RmaPath path) {
    return accessCounts[path.ordinal()];
  }

  /** The packed bytes of those accesses. */
  public long bytes(RmaPath path) {
    return byteCounts[path.ordinal()];
  }

  /** Waits until the present epoch lets this rank access a member, and throws if it never will. */
  public void awaitEpoch(int member) {
    epochs.awaitEpoch(targets[member]);
  }

  /** An operation for the caller alone to fill in, {@link #start} and close. */
  public RmaOperation begin() {
    return operations.take();
  }

  /** Up to 8 bytes in the form that {@link RmaOperation#expect} takes. */
  public long wordOf(Region value) {
    Scope held = ArenaHolds.acquire(value.scope());
    try {
      return localRma.wordOf(value, value.size());
    } finally {
      ArenaHolds.release(held);
    }
  }

  /**
   * Where a run of a member's segment lies, if this rank may load and store its values in native
   * order just now. Otherwise it returns 0, and {@link #start} finds the path or the error.
   */
  public long addressOf(int member, long displacement, long bytes) {
    if (member < 0 || member >= targets.length) {
      return 0;
    }
    Target target = targets[member];
    Region memory = target.memory;
    long offset = displacement * target.unit;
    if (memory == null || memory.address() == 0) {
      return 0;
    }
    // Within these limits the offset cannot have overflowed.
    boolean reachable =
        target.order == ValueOrder.NATIVE
            && (displacement >>> 40 | target.unit >>> 20) == 0
            && bytes <= target.bytes - offset
            && epochs.isOpenFor(target)
            && group.failureOf(member) == null;
    return reachable ? memory.address() + offset : 0;
  }

  /** After a put or get through {@link #addressOf}. */
  public void noteAccess(long bytes) {
    noteAccess(RmaPath.DIRECT, bytes);
  }

  /** Starts an operation on {@code count} items of a member's segment. */
  public void start(
      RmaOperation operation,
      int member,
      long displacement,
      long count,
      TypeMap type,
      @Nullable RmaRequest request) {
    Target target = targets[member];
    if (operation.bytes > 0) {
      operation.locate(displacement, target.unit, count, type);
      checkBounds(operation, target);
      checkOrder(operation, member, target.order);
      WindowGroup.raise(group.failureOf(member));
      noteAccess(startHoldingArenas(operation, target, count, type, request), operation.bytes);
    }
    skip(request);
  }

  /** Ends the call that starts an operation, which for {@code PROC_NULL} is all there is to do. */
  public void skip(@Nullable RmaRequest request) {
    if (request != null) {
      request.finishPiece(null);
    }
  }

  /** Throws if an epoch is open. */
  public void checkFreeable() {
    epochs.checkAllClosed("free the window");
  }

  /**
   * Collective. If a member has failed, others may not have finished with this rank's segment. It
   * is then kept, and served, until the rank ends.
   */
  public void free() {
    WindowGroup.raise(group.barrier());
    rank.cancelAtEnd(detachAll);
    remote.close();
    segments.close();
  }

  private void noteAccess(RmaPath path, long bytes) {
    accessCounts[path.ordinal()]++;
    byteCounts[path.ordinal()] += bytes;
    epochs.noteAccess();
  }

  private void checkBounds(RmaOperation operation, Target target) {
    if (segments.flavor != Flavor.DYNAMIC && (operation.low < 0 || operation.high > target.bytes)) {
      throw new MpiFailure(
          ErrorClass.RMA_RANGE,
          "the access needs bytes %d to %d of rank %d's window, which has %d"
              .formatted(operation.low, operation.high, target.member, target.bytes));
    }
  }

  private static void checkOrder(RmaOperation operation, int member, ValueOrder targetOrder) {
    if (operation.order.conflictsWith(targetOrder)) {
      throw RmaOperation.byteOrderMismatch(member);
    }
  }

  /**
   * Holds the buffers' arenas during the call. A path that needs a buffer for longer holds it
   * again.
   */
  private RmaPath startHoldingArenas(
      RmaOperation operation,
      Target target,
      long count,
      TypeMap type,
      @Nullable RmaRequest request) {
    Scope origin = ArenaHolds.acquire(operation.kind.sends ? operation.origin.scope() : null);
    Scope result = null;
    try {
      result = ArenaHolds.acquire(operation.kind.fetches ? operation.result.scope() : null);
      return startOnBestPath(operation, target, count, type, request);
    } finally {
      ArenaHolds.release(result);
      ArenaHolds.release(origin);
    }
  }

  private RmaPath startOnBestPath(
      RmaOperation operation,
      Target target,
      long count,
      TypeMap type,
      @Nullable RmaRequest request) {
    ControlBlock control = target.control;
    if (deviceAtomics != null && control != null && DeviceAtomics.concern(operation)) {
      return updateOwnSegment(deviceAtomics, operation, target, type.isRun(count), type, request);
    } else if (control != null) {
      localRma.apply(
          operation,
          type.select(viewOf(operation, target, type), operation.offset, count),
          control);
      return RmaPath.DIRECT;
    } else if (remote.rdma.tryStart(operation, count, type, target, request)) {
      return RmaPath.RDMA;
    } else if (operation.bytes >= LongAccessOrigin.MIN_BYTES
        && !operation.kind.isAtomic()
        && type.isRun(count)
        && segments.flavor != Flavor.DYNAMIC) {
      // In a dynamic window only the target can check the access, and it may detach the buffer.
      remote.longAccesses.start(operation, target, request);
    } else {
      remote.asOrigin.start(operation, type, target, request);
    }
    return RmaPath.MESSAGES;
  }

  /** As any access to mapped memory, it is complete on return. */
  private RmaPath updateOwnSegment(
      DeviceAtomics device,
      RmaOperation operation,
      Target self,
      boolean isRun,
      TypeMap type,
      @Nullable RmaRequest request) {
    if (!isRun) {
      remote.asOrigin.start(operation, type, self, request);
      remote.asOrigin.await(self);
      return RmaPath.MESSAGES;
    }
    try {
      device.apply(operation, null);
      return RmaPath.RDMA;
    } catch (TransportException e) {
      throw DeviceAtomics.failure(self.member, e);
    }
  }

  private Region viewOf(RmaOperation operation, Target target, TypeMap type) {
    Region memory = target.memory;
    if (memory != null) {
      return view.set(memory);
    } else if (!segments.own.view(view, operation.low, operation.high)
        && !segments.own.viewAcross(
            view,
            operation.high,
            visitor -> Runs.visit(type, operation.offset, 0, operation.bytes, visitor))) {
      throw RmaOperation.notAttached(target.member, operation.low, operation.high);
    }
    checkOrder(operation, target.member, view.order());
    return view;
  }
}

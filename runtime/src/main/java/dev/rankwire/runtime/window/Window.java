package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Setting;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.MemorySegment.Scope;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's side of a window: it checks each access against its target, and picks the route. */
@SuppressWarnings("EnumOrdinal") // Plain arrays, so that counting costs one store.
public final class Window {
  private final Rank rank;
  private final WindowGroup members;
  private final WindowSegments parts;
  private final Target[] targets;
  private final ActiveMessages traffic;
  private final Epochs epochs;
  private final LocalRma updater;
  private final RmaOperation operations = new RmaOperation();
  private final Region view = new Region();
  private final Runnable detachAll;
  private final long[] accessCounts = new long[RmaPath.values().length];
  private final long[] byteCounts = new long[RmaPath.values().length];

  /**
   * Collective. If it fails on one rank, it fails on all.
   *
   * @param membership a communicator for this window alone
   * @param offer may throw, for arguments that are wrong
   */
  public Window(Rank rank, Membership membership, Supplier<WindowMemory> offer) {
    this.rank = rank;
    members = new WindowGroup(rank.messenger(), rank.progress(), membership);
    parts = WindowSegments.gather(members, rank.registry().lists(Setting.TRANSPORTS, "shm"), offer);
    updater = new LocalRma(members.allocations);
    targets = parts.targets.toArray(Target[]::new);
    ControlBlock control = Objects.requireNonNull(parts.self().control);
    traffic =
        new ActiveMessages(
            members,
            parts.areAllMapped()
                ? null
                : new ActiveMessageTarget(members, parts.own, control, updater));
    epochs = new Epochs(members, parts.targets, traffic);
    traffic.open();
    detachAll = parts.own::detachAll;
    rank.atEnd(detachAll);
  }

  public Flavor flavor() {
    return parts.flavor;
  }

  public int size() {
    return targets.length;
  }

  public Epochs epochs() {
    return epochs;
  }

  /** The size of a member's part. It is 0 in a dynamic window. */
  public long bytesOf(int member) {
    return targets[member].bytes;
  }

  public long unitOf(int member) {
    return targets[member].unit;
  }

  /** The native address of this rank's part, or 0 if it has none. */
  public long address() {
    Region memory = parts.self().memory;
    return memory == null ? 0 : memory.address();
  }

  /** This rank's part of an allocated window, or any rank's of a shared one. */
  public MemorySegment segmentOf(int member) {
    MemorySegment segment = parts.segmentOf(member);
    if (segment == null) {
      throw new MpiFailure(
          ErrorClass.RMA_FLAVOR, "the window did not allocate its memory, but has the program's");
    }
    return segment;
  }

  /** The buffers of a dynamic window. */
  public Attachments attachments() {
    if (parts.flavor != Flavor.DYNAMIC) {
      throw new MpiFailure(
          ErrorClass.RMA_FLAVOR,
          "only a dynamic window, from new Win(info, comm), has attachments");
    }
    return parts.own;
  }

  /** How many accesses this rank has started by a route. */
  public long accesses(RmaPath route) {
    return accessCounts[route.ordinal()];
  }

  /** The packed bytes of those accesses. */
  public long bytes(RmaPath route) {
    return byteCounts[route.ordinal()];
  }

  /** Waits until the present epoch lets this rank access a member, and throws if it never will. */
  public void admit(int member) {
    epochs.admit(targets[member]);
  }

  /** An operation for the caller alone to fill in, {@link #start} and close. */
  public RmaOperation begin() {
    return operations.take();
  }

  /** Up to 8 bytes in the form that {@link RmaOperation#expect} takes. */
  public long wordOf(Region value) {
    Scope held = ArenaHolds.acquire(value.scope());
    try {
      return updater.wordOf(value, value.size());
    } finally {
      ArenaHolds.release(held);
    }
  }

  /** Starts an operation on {@code count} items of a member's part. */
  public void start(
      RmaOperation access,
      int member,
      long displacement,
      long count,
      TypeMap type,
      @Nullable RmaRequest request) {
    Target target = targets[member];
    if (access.bytes > 0) {
      access.locate(displacement, target.unit, count, type);
      checkBounds(access, target);
      checkOrder(access, member, target.order);
      WindowGroup.raise(members.failureOf(member));
      RmaPath route = routeHolding(access, target, count, type, request);
      accessCounts[route.ordinal()]++;
      byteCounts[route.ordinal()] += access.bytes;
      epochs.noteAccess();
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
   * Collective. If a member has failed, others may not have finished with this rank's part. It is
   * then kept, and served, until the rank ends.
   */
  public void free() {
    WindowGroup.raise(members.barrier());
    rank.cancelAtEnd(detachAll);
    traffic.close();
    parts.close();
  }

  private void checkBounds(RmaOperation access, Target target) {
    if (parts.flavor != Flavor.DYNAMIC && (access.low < 0 || access.high > target.bytes)) {
      throw new MpiFailure(
          ErrorClass.RMA_RANGE,
          "the access needs bytes %d to %d of rank %d's window, which has %d"
              .formatted(access.low, access.high, target.member, target.bytes));
    }
  }

  private static void checkOrder(RmaOperation access, int member, ValueOrder theirs) {
    if (access.order.conflictsWith(theirs)) {
      throw RmaOperation.misordered(member);
    }
  }

  /** A route that needs a buffer after this call takes a hold of its own. */
  private RmaPath routeHolding(
      RmaOperation access, Target target, long count, TypeMap type, @Nullable RmaRequest request) {
    Scope origin = ArenaHolds.acquire(access.kind.sends ? access.origin.scope() : null);
    Scope result = null;
    try {
      result = ArenaHolds.acquire(access.kind.fetches ? access.result.scope() : null);
      return route(access, target, count, type, request);
    } finally {
      ArenaHolds.release(result);
      ArenaHolds.release(origin);
    }
  }

  private RmaPath route(
      RmaOperation access, Target target, long count, TypeMap type, @Nullable RmaRequest request) {
    ControlBlock control = target.control;
    if (control != null) {
      updater.apply(access, type.select(viewOf(access, target), access.offset, count), control);
      return RmaPath.DIRECT;
    } else if (traffic.device.tryStart(access, count, type, target, request)) {
      return RmaPath.RDMA;
    }
    traffic.courier.start(access, type, target, request);
    return RmaPath.MESSAGES;
  }

  private Region viewOf(RmaOperation access, Target target) {
    Region memory = target.memory;
    if (memory != null) {
      return view.set(memory);
    } else if (!parts.own.view(view, access.low, access.high)) {
      throw RmaOperation.unavailable(target.member, access.low, access.high);
    }
    checkOrder(access, target.member, view.order());
    return view;
  }
}

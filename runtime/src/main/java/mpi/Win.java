package mpi;

import dev.rankwire.runtime.attribute.Attributes;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.window.Flavor;
import dev.rankwire.runtime.window.RmaOperation;
import dev.rankwire.runtime.window.RmaRequest;
import dev.rankwire.runtime.window.Window;
import dev.rankwire.runtime.window.WindowMemory;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A window: memory that the ranks of a communicator expose to each other's puts, gets and atomic
 * updates. A target displacement is counted in the target's displacement unit, from the start of
 * the target's window memory. Each operation must be inside an access epoch. It is complete, and
 * its buffers may be reused, only after the call that closes or flushes that epoch. Errors are
 * fatal, unless another handler is set.
 */
public final class Win implements Freeable {
  /** What Open MPI's bindings hold for no window. Use {@link #isNull}. */
  public static final int WIN_NULL = 0;

  /** Makes the constructor behave like {@link #allocate}. */
  public static final int FLAVOR_PRIVATE = 0;

  /** Makes the constructor behave like {@link #allocateShared}. */
  public static final int FLAVOR_SHARED = 1;

  private static final KeyvalCalls<Win> KEYS = new KeyvalCalls<>();

  /**
   * One rank's memory in a shared window.
   *
   * @param dispUnit that rank's displacement unit in bytes
   */
  public record Part(MemorySegment segment, long dispUnit) {
    /** The memory as a buffer in native byte order. It must be smaller than 2 GiB. */
    public ByteBuffer buffer() throws MPIException {
      return Errhandler.guard(() -> bufferOf(segment));
    }
  }

  /** The window's own communicator, whose error handler defers to the window's. */
  private final Intracomm comm = new Intracomm();

  private final Attributes<Win> attributes = KEYS.newAttributes();
  private final Map<String, String> hints = new LinkedHashMap<>();
  private volatile Errhandler errhandler = Errhandler.FATAL;
  private volatile String name = "";

  // Both are null once freed.
  private @Nullable Window window;
  private @Nullable RmaCalls accesses;

  /** Collective: a window over a buffer. The size and the unit count the buffer's elements. */
  public Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    this(base, (long) size, dispUnit, info, comm);
  }

  /** The same, with a {@code long} size and any kind of buffer. */
  public Win(@Nullable Object base, long size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    this(comm, info, () -> WindowArguments.created(base, size, dispUnit));
  }

  /**
   * Collective: {@link #allocate} or {@link #allocateShared}, with a size and unit that count
   * elements of {@code base}'s kind. As in Open MPI, {@code base} does not become the window's
   * memory: {@link #getBuffer} returns that.
   */
  public Win(int size, int dispUnit, Info info, Comm comm, @Nullable Buffer base, int flavor)
      throws MPIException {
    this(comm, info, () -> WindowArguments.allocated(flavor, size, dispUnit, base, info));
  }

  /** Collective: a dynamic window, which has no memory until {@link #attach}. */
  public Win(Info info, Comm comm) throws MPIException {
    this(comm, info, WindowArguments::dynamic);
  }

  private Win(Comm parent, Info info, Supplier<WindowMemory> offer) {
    Comm.intra(parent, "a window").split(comm, 0, parent.getRank());
    comm.setErrhandler(Errhandler.create((_, error) -> errhandler.handle(this, comm, error)));
    Supplier<WindowMemory> checked =
        () -> {
          hints.putAll(Info.hints(info));
          return offer.get().withSingleAtomics("true".equals(hints.get("acc_single_intrinsic")));
        };
    try {
      Window made = parent.call(() -> new Window(comm.state().rank(), comm.membership(), checked));
      window = made;
      accesses = new RmaCalls(comm, made);
    } finally {
      if (window == null) {
        comm.free();
      }
    }
  }

  /**
   * Collective: a window over new zeroed memory, which the ranks of a pod reach fastest. The size
   * and the unit count bytes.
   */
  public static Win allocate(long size, int dispUnit, Info info, Comm comm) throws MPIException {
    return new Win(
        comm,
        info,
        () -> WindowArguments.allocated(Flavor.ALLOCATED, size, dispUnit, Element.BYTE, info));
  }

  /** Collective: as {@link #allocate}, for ranks of one pod, which may use {@link #sharedQuery}. */
  public static Win allocateShared(long size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    return new Win(
        comm,
        info,
        () -> WindowArguments.allocated(Flavor.SHARED, size, dispUnit, Element.BYTE, info));
  }

  /** This rank's memory in an allocated or shared window. It is closed when the window is freed. */
  public MemorySegment getSegment() throws MPIException {
    return call(open -> open.segmentOf(comm.getRank()));
  }

  /** {@link #getSegment} as a buffer in native byte order. It must be smaller than 2 GiB. */
  public ByteBuffer getBuffer() throws MPIException {
    return call(open -> bufferOf(open.segmentOf(comm.getRank())));
  }

  /**
   * A rank's memory in a shared window. In any other that is not dynamic, it is empty unless this
   * rank can reach it directly. {@link MPI#PROC_NULL} gives the first that is not empty.
   */
  public Part sharedQuery(int rank) throws MPIException {
    return call(
        open -> {
          int owner =
              isReal(rank)
                  ? rank
                  : IntStream.range(0, open.size())
                      .filter(r -> open.mappedSegmentOf(r).byteSize() > 0)
                      .findFirst()
                      .orElse(0);
          return new Part(open.mappedSegmentOf(owner), open.unitOf(owner));
        });
  }

  /**
   * Adds the first {@code size} elements of a buffer to a dynamic window: see {@link #getAddress}.
   */
  public void attach(Buffer base, int size) throws MPIException {
    attach(base, (long) size);
  }

  /** The same, with a {@code long} size and any kind of buffer. */
  public void attach(Object base, long size) throws MPIException {
    run(open -> open.attachments().attach(base, WindowArguments.memoryOf(base, size)));
  }

  /** Takes an attached buffer out of the window. */
  public void detach(Buffer base) throws MPIException {
    detach((Object) base);
  }

  /** The same, with any kind of buffer. */
  public void detach(Object base) throws MPIException {
    run(open -> open.attachments().detach(base));
  }

  /** The displacement, in bytes, at which all ranks find a buffer that this one has attached. */
  public long getAddress(Object base) throws MPIException {
    return call(open -> open.attachments().startOf(base));
  }

  /** The ranks of the window. */
  public Group getGroup() throws MPIException {
    return call(_ -> comm.getGroup());
  }

  /** Starts to write to the target's window. */
  public void put(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    put(origin, (long) orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public void put(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType)
      throws MPIException {
    accesses()
        .transfer(
            RmaOperation.Kind.PUT,
            origin,
            orgCount,
            orgType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            null,
            null);
  }

  /** A {@link #put} whose request finishes once the buffer may be reused. */
  public Request rPut(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rPut(origin, (long) orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public Request rPut(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType)
      throws MPIException {
    RmaRequest request = new RmaRequest();
    accesses()
        .transfer(
            RmaOperation.Kind.PUT,
            origin,
            orgCount,
            orgType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            null,
            request);
    return new Request(comm, request);
  }

  /** Starts to read from the target's window. */
  public void get(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    get(origin, (long) orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public void get(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType)
      throws MPIException {
    accesses()
        .transfer(
            RmaOperation.Kind.GET,
            origin,
            orgCount,
            orgType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            null,
            null);
  }

  /** A {@link #get} whose request finishes once the buffer has the data. */
  public Request rGet(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rGet(origin, (long) orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public Request rGet(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType)
      throws MPIException {
    RmaRequest request = new RmaRequest();
    accesses()
        .transfer(
            RmaOperation.Kind.GET,
            origin,
            orgCount,
            orgType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            null,
            request);
    return new Request(comm, request);
  }

  /** Starts to combine data into the target's window, atomically for each element. */
  public void accumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accumulate(
        origin, (long) orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public void accumulate(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accesses()
        .transfer(
            RmaOperation.Kind.ACCUMULATE,
            origin,
            orgCount,
            orgType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            op,
            null);
  }

  /** An {@link #accumulate} whose request finishes once the buffer may be reused. */
  public Request rAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rAccumulate(
        origin, (long) orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public Request rAccumulate(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    RmaRequest request = new RmaRequest();
    accesses()
        .transfer(
            RmaOperation.Kind.ACCUMULATE,
            origin,
            orgCount,
            orgType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            op,
            request);
    return new Request(comm, request);
  }

  /**
   * An {@link #accumulate} that also fetches the former values. {@link MPI#NO_OP} only fetches, and
   * ignores the origin.
   */
  public void getAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer result,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    getAccumulate(
        origin,
        (long) orgCount,
        orgType,
        result,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public void getAccumulate(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      @Nullable Object result,
      long resultCount,
      Datatype resultType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accesses()
        .getAccumulate(
            origin,
            orgCount,
            orgType,
            result,
            resultCount,
            resultType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            op,
            null);
  }

  /** A {@link #getAccumulate} whose request finishes once the result is there. */
  public Request rGetAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer result,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rGetAccumulate(
        origin,
        (long) orgCount,
        orgType,
        result,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public Request rGetAccumulate(
      @Nullable Object origin,
      long orgCount,
      Datatype orgType,
      @Nullable Object result,
      long resultCount,
      Datatype resultType,
      int targetRank,
      long targetDisp,
      long targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    RmaRequest request = new RmaRequest();
    accesses()
        .getAccumulate(
            origin,
            orgCount,
            orgType,
            result,
            resultCount,
            resultType,
            targetRank,
            targetDisp,
            targetCount,
            targetType,
            op,
            request);
    return new Request(comm, request);
  }

  /** A {@link #getAccumulate} of one element. */
  public void fetchAndOp(
      @Nullable Buffer origin, Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
      throws MPIException {
    fetchAndOp(origin, result, type, targetRank, (long) targetDisp, op);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public void fetchAndOp(
      @Nullable Object origin, Object result, Datatype type, int targetRank, long targetDisp, Op op)
      throws MPIException {
    accesses()
        .getAccumulate(origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op, null);
  }

  /**
   * Atomically fetches one integer, and replaces it with {@code origin} if it equals {@code
   * compare}.
   */
  public void compareAndSwap(
      Buffer origin, Buffer compare, Buffer result, Datatype type, int targetRank, int targetDisp)
      throws MPIException {
    compareAndSwap(origin, compare, result, type, targetRank, (long) targetDisp);
  }

  /** The same, with {@code long} counts and displacements and any kind of buffer. */
  public void compareAndSwap(
      Object origin, Object compare, Object result, Datatype type, int targetRank, long targetDisp)
      throws MPIException {
    accesses().compareAndSwap(origin, compare, result, type, targetRank, targetDisp);
  }

  /** Collective: completes the accesses since the last fence, and opens an epoch on every rank. */
  public void fence(int assertion) throws MPIException {
    run(
        open -> {
          checkAssertion(
              assertion,
              MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOPRECEDE | MPI.MODE_NOSUCCEED);
          open.epochs().fence((assertion & MPI.MODE_NOSUCCEED) == 0);
        });
  }

  /** Opens an access epoch to a group of targets, each of which must {@link #post}. */
  public void start(Group group, int assertion) throws MPIException {
    int[] targets = ranksOf(group, assertion, MPI.MODE_NOCHECK);
    run(open -> open.epochs().start(targets));
  }

  /** Completes the accesses since {@link #start}, and closes its epoch. */
  public void complete() throws MPIException {
    run(open -> open.epochs().complete());
  }

  /** Exposes this rank's window to a group of origins, each of which must {@link #start}. */
  public void post(Group group, int assertion) throws MPIException {
    int[] origins = ranksOf(group, assertion, MPI.MODE_NOCHECK | MPI.MODE_NOSTORE | MPI.MODE_NOPUT);
    run(open -> open.epochs().post(origins));
  }

  /** Waits until every origin of {@link #post} has called {@link #complete}. */
  public void waitFor() throws MPIException {
    run(open -> open.epochs().endExposure(true));
  }

  /**
   * The nonblocking form of {@link #waitFor}: ends the exposure epoch and returns true if every
   * origin has completed.
   */
  public boolean test() throws MPIException {
    return call(open -> open.epochs().endExposure(false));
  }

  /**
   * Waits for a {@link MPI#LOCK_SHARED} or {@link MPI#LOCK_EXCLUSIVE} lock on the target's window,
   * and opens an epoch on it. The target need not make any MPI call.
   */
  public void lock(int lockType, int rank, int assertion) throws MPIException {
    run(
        open -> {
          if (lockType != MPI.LOCK_SHARED && lockType != MPI.LOCK_EXCLUSIVE) {
            throw new MpiFailure(
                ErrorClass.LOCKTYPE, lockType + " is not LOCK_SHARED or LOCK_EXCLUSIVE");
          }
          checkAssertion(assertion, MPI.MODE_NOCHECK);
          if (isReal(rank)) {
            open.epochs().lock(rank, lockType == MPI.LOCK_EXCLUSIVE, assertion != 0);
          }
        });
  }

  /** Completes the accesses to a rank, and releases its lock. */
  public void unlock(int rank) throws MPIException {
    run(
        open -> {
          if (isReal(rank)) {
            open.epochs().unlock(rank);
          }
        });
  }

  /** Opens an epoch with a shared lock on every rank. It is not collective. */
  public void lockAll(int assertion) throws MPIException {
    run(
        open -> {
          checkAssertion(assertion, MPI.MODE_NOCHECK);
          open.epochs().lockAll(assertion != 0);
        });
  }

  /** Completes all accesses, and closes the epoch of {@link #lockAll}. */
  public void unlockAll() throws MPIException {
    run(open -> open.epochs().unlockAll());
  }

  /** In a passive-target epoch, completes the accesses to a rank. */
  public void flush(int rank) throws MPIException {
    flush(rank, false);
  }

  /** In a passive-target epoch, completes all accesses. */
  public void flushAll() throws MPIException {
    run(open -> open.epochs().flushAll(false));
  }

  /**
   * In a passive-target epoch, waits until the buffers of the accesses to a rank are filled or
   * free.
   */
  public void flushLocal(int rank) throws MPIException {
    flush(rank, true);
  }

  /** {@link #flushLocal} for every rank. */
  public void flushLocalAll() throws MPIException {
    run(open -> open.epochs().flushAll(true));
  }

  /** Orders this rank's own loads and stores of window memory with other ranks' accesses. */
  public void sync() throws MPIException {
    run(open -> open.epochs().sync());
  }

  /** Sets the error handler. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    run(_ -> this.errhandler = Errhandler.checkForWindows(errhandler));
  }

  /** The error handler. */
  public Errhandler getErrhandler() throws MPIException {
    return call(_ -> errhandler);
  }

  /** Calls the error handler with an error code, and returns if the handler returns. */
  public void callErrhandler(int errorCode) throws MPIException {
    window();
    comm.callErrhandler(errorCode);
  }

  /** A key for attributes of windows. */
  public static int createKeyval() throws MPIException {
    return createKeyval(new AttributeCallbacks<>() {});
  }

  /** A key for attributes with a callback for their deletion. Windows are never copied. */
  public static int createKeyval(AttributeCallbacks<Win> callbacks) throws MPIException {
    return KEYS.create(callbacks);
  }

  /** Frees a key. Attributes that already have it stay. */
  public static void freeKeyval(int keyval) throws MPIException {
    KEYS.free(keyval);
  }

  /** Caches a value on this window. */
  public void setAttr(int keyval, Object value) throws MPIException {
    run(_ -> attributes.set(this, keyval, value));
  }

  /**
   * The cached value, or null if there is none. {@link MPI#WIN_BASE} gives a native address as a
   * Long, or 0. The other predefined keys give an Integer, or a Long where that is too small, and
   * the size and unit count bytes.
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    Window open = window();
    try {
      return switch (keyval) {
        case MPI.WIN_BASE -> open.address();
        case MPI.WIN_SIZE -> boxed(open.bytesOf(comm.getRank()));
        case MPI.WIN_DISP_UNIT -> boxed(open.unitOf(comm.getRank()));
        case MPI.WIN_CREATE_FLAVOR -> codeOf(open.flavor());
        case MPI.WIN_MODEL -> MPI.WIN_UNIFIED;
        default -> attributes.get(keyval);
      };
    } catch (MpiFailure e) {
      throw comm.fail(e);
    }
  }

  /** Removes a cached value. */
  public void deleteAttr(int keyval) throws MPIException {
    run(_ -> attributes.delete(this, keyval));
  }

  /** A copy of the hints. */
  public Info getInfo() throws MPIException {
    return call(_ -> Info.inForce(hints));
  }

  /** Adds hints. They are kept, and none changes a window that exists. */
  public void setInfo(Info info) throws MPIException {
    run(_ -> hints.putAll(Info.hints(info)));
  }

  /** The name, which is empty if none was set. */
  public String getName() throws MPIException {
    return call(_ -> name);
  }

  /** Names the window, on this rank. */
  public void setName(String name) throws MPIException {
    run(_ -> this.name = MPI.objectName(name));
  }

  /** Collective: frees the window, and the memory that it allocated. No epoch may be open. */
  @Override
  public void free() throws MPIException {
    run(
        open -> {
          open.checkFreeable();
          attributes.clear(this);
          window = null;
          accesses = null;
          open.free();
          comm.free();
        });
  }

  /** True once freed. */
  public boolean isNull() {
    return window == null;
  }

  Window window() {
    Window open = window;
    if (open == null) {
      throw freed();
    }
    return open;
  }

  private RmaCalls accesses() {
    RmaCalls open = accesses;
    if (open == null) {
      throw freed();
    }
    return open;
  }

  /** Gives a failure to the window's handler, and returns what the caller must throw. */
  MPIException fail(MpiFailure failure) {
    return comm.fail(failure);
  }

  private MPIException freed() {
    return fail(new MpiFailure(ErrorClass.WIN, "the window was freed"));
  }

  /** With no lambda, since it follows nearly every access whose latency counts. */
  private void flush(int rank, boolean locally) {
    Window open = window();
    Progress progress = comm.enter();
    try {
      if (isReal(rank)) {
        open.epochs().flush(rank, locally);
      }
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  private <T> T call(Function<Window, T> body) {
    Window open = window();
    return comm.call(() -> body.apply(open));
  }

  private void run(Consumer<Window> body) {
    Window open = window();
    comm.run(() -> body.accept(open));
  }

  /** False for {@link MPI#PROC_NULL}. */
  private boolean isReal(int rank) {
    if (rank != MPI.PROC_NULL) {
      Comm.checkRank(ErrorClass.RANK, rank, comm.getSize());
    }
    return rank != MPI.PROC_NULL;
  }

  private int[] ranksOf(Group group, int assertion, int allowed) {
    run(_ -> checkAssertion(assertion, allowed));
    return Group.ranksIn(comm, group);
  }

  private static void checkAssertion(int assertion, int allowed) {
    if ((assertion & ~allowed) != 0) {
      throw new MpiFailure(
          ErrorClass.ASSERT,
          "the assertion " + assertion + " has a mode that this call does not take");
    }
  }

  private static ByteBuffer bufferOf(MemorySegment segment) {
    try {
      return segment.asByteBuffer().order(ByteOrder.nativeOrder());
    } catch (UnsupportedOperationException | IllegalStateException e) {
      throw new MpiFailure(
          ErrorClass.SIZE,
          segment.byteSize() + " bytes are too many for a buffer; use the segment",
          e);
    }
  }

  private static Number boxed(long value) {
    if (value == (int) value) {
      return (int) value;
    }
    return value;
  }

  private static int codeOf(Flavor flavor) {
    return switch (flavor) {
      case CREATED -> MPI.WIN_FLAVOR_CREATE;
      case ALLOCATED -> MPI.WIN_FLAVOR_ALLOCATE;
      case DYNAMIC -> MPI.WIN_FLAVOR_DYNAMIC;
      case SHARED -> MPI.WIN_FLAVOR_SHARED;
    };
  }
}

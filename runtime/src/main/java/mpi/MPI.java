package mpi;

import dev.rankwire.runtime.datatype.ArrayTypes;
import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.ErrorCodes;
import dev.rankwire.runtime.memory.DirectBuffers;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Pointer;
import dev.rankwire.runtime.messaging.buffered.BufferedSends;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.registry.Registry;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starting and ending MPI, its constants, and buffers for it. */
public final class MPI {
  public static final int VERSION = 4;
  public static final int SUBVERSION = 1;

  /** All the ranks of the job. */
  public static final Intracomm COMM_WORLD = new Intracomm();

  /** The calling rank alone. */
  public static final Intracomm COMM_SELF = new Intracomm();

  // Levels of thread support, in rising order.
  public static final int THREAD_SINGLE = 0;
  public static final int THREAD_FUNNELED = 1;
  public static final int THREAD_SERIALIZED = 2;
  public static final int THREAD_MULTIPLE = 3;

  /** Matches a message from any rank. */
  public static final int ANY_SOURCE = -1;

  /** Matches a message with any tag. */
  public static final int ANY_TAG = -1;

  /** A rank with which communication succeeds at once, and moves nothing. */
  public static final int PROC_NULL = -2;

  /** What the root itself passes to a collective on an intercommunicator. */
  public static final int ROOT = -4;

  /** No rank, colour, count or index. */
  public static final int UNDEFINED = -32766;

  /**
   * The buffer for a datatype whose displacements come from {@link #getAddress}. Nothing checks
   * such addresses, or keeps their memory alive.
   */
  public static final Object BOTTOM = new Pointer();

  /** Stands for the buffer that a collective lacks when it is in place. */
  public static final Object IN_PLACE = new Object();

  // Results of comparing groups or communicators.
  public static final int IDENT = 0;
  public static final int CONGRUENT = 1;
  public static final int SIMILAR = 2;
  public static final int UNEQUAL = 3;

  // Kinds of topology.
  public static final int CART = 1;
  public static final int GRAPH = 2;
  public static final int DIST_GRAPH = 3;

  // Operations.
  public static final Op MAX = new Op(Operator.MAX);
  public static final Op MIN = new Op(Operator.MIN);
  public static final Op SUM = new Op(Operator.SUM);
  public static final Op PROD = new Op(Operator.PROD);
  public static final Op LAND = new Op(Operator.LAND);
  public static final Op BAND = new Op(Operator.BAND);
  public static final Op LOR = new Op(Operator.LOR);
  public static final Op BOR = new Op(Operator.BOR);
  public static final Op LXOR = new Op(Operator.LXOR);
  public static final Op BXOR = new Op(Operator.BXOR);
  public static final Op MINLOC = new Op(Operator.MINLOC);
  public static final Op MAXLOC = new Op(Operator.MAXLOC);
  public static final Op REPLACE = new Op(Operator.REPLACE);
  public static final Op NO_OP = new Op(Operator.NO_OP);

  /** The correctly rounded sum of doubles: the same bits for any layout of ranks. */
  public static final Op EXACT_SUM = new Op(Operator.EXACT_SUM);

  // Datatypes.
  public static final Datatype DATATYPE_NULL = new Datatype();
  public static final Datatype BYTE = new Datatype("MPI_BYTE", BasicType.BYTE, Element.BYTE);
  public static final Datatype CHAR = new Datatype("MPI_CHAR", BasicType.CHAR, Element.CHAR);
  public static final Datatype SHORT = new Datatype("MPI_SHORT", BasicType.SHORT, Element.SHORT);
  public static final Datatype BOOLEAN =
      new Datatype("MPI_BOOLEAN", BasicType.BOOLEAN, Element.BOOLEAN);
  public static final Datatype INT = new Datatype("MPI_INT", BasicType.INT, Element.INT);
  public static final Datatype LONG = new Datatype("MPI_LONG", BasicType.LONG, Element.LONG);
  public static final Datatype FLOAT = new Datatype("MPI_FLOAT", BasicType.FLOAT, Element.FLOAT);
  public static final Datatype DOUBLE =
      new Datatype("MPI_DOUBLE", BasicType.DOUBLE, Element.DOUBLE);
  public static final Datatype PACKED = new Datatype("MPI_PACKED", BasicType.BYTE, Element.BYTE);
  public static final Datatype FLOAT_COMPLEX =
      new Datatype("MPI_FLOAT_COMPLEX", BasicType.FLOAT_COMPLEX, Element.FLOAT);
  public static final Datatype DOUBLE_COMPLEX =
      new Datatype("MPI_DOUBLE_COMPLEX", BasicType.DOUBLE_COMPLEX, Element.DOUBLE);

  /** Quadruple precision: two longs for each {@link Float128}. */
  public static final Datatype FLOAT128 =
      new Datatype("MPI_FLOAT128", BasicType.FLOAT128, Element.LONG);

  // Pairs of a value and an index, and their layouts.
  public static final Datatype INT2 = new Datatype("MPI_INT2", BasicType.INT2, Element.BYTE);
  public static final Datatype SHORT_INT =
      new Datatype("MPI_SHORT_INT", BasicType.SHORT_INT, Element.BYTE);
  public static final Datatype LONG_INT =
      new Datatype("MPI_LONG_INT", BasicType.LONG_INT, Element.BYTE);
  public static final Datatype FLOAT_INT =
      new Datatype("MPI_FLOAT_INT", BasicType.FLOAT_INT, Element.BYTE);
  public static final Datatype DOUBLE_INT =
      new Datatype("MPI_DOUBLE_INT", BasicType.DOUBLE_INT, Element.BYTE);
  public static final Int2 int2 = new Int2(INT2);
  public static final ShortInt shortInt = new ShortInt(SHORT_INT);
  public static final LongInt longInt = new LongInt(LONG_INT);
  public static final FloatInt floatInt = new FloatInt(FLOAT_INT);
  public static final DoubleInt doubleInt = new DoubleInt(DOUBLE_INT);

  // Arguments of datatype constructors.
  public static final int ORDER_C = 0;
  public static final int ORDER_FORTRAN = 1;
  public static final int DISTRIBUTE_BLOCK = ArrayTypes.DISTRIBUTE_BLOCK;
  public static final int DISTRIBUTE_CYCLIC = ArrayTypes.DISTRIBUTE_CYCLIC;
  public static final int DISTRIBUTE_NONE = ArrayTypes.DISTRIBUTE_NONE;
  public static final int DISTRIBUTE_DFLT_DARG = ArrayTypes.DISTRIBUTE_DFLT_DARG;
  public static final int TYPECLASS_INTEGER = 1;
  public static final int TYPECLASS_REAL = 2;
  public static final int TYPECLASS_COMPLEX = 3;

  // Null and empty handles.
  public static final Request REQUEST_NULL = new Request(COMM_WORLD, null);
  public static final Group GROUP_EMPTY = new Group(new int[0], -1, null);
  public static final Info INFO_NULL = new Info(null);

  /**
   * How the job was started: {@code maxprocs}, {@code wdir}, {@code arch} and {@code thread_level}.
   */
  public static final Info INFO_ENV = new Info();

  // Predefined attribute keys.
  public static final int KEYVAL_INVALID = -1;
  public static final int TAG_UB = 0;
  public static final int HOST = 1;
  public static final int IO = 2;
  public static final int WTIME_IS_GLOBAL = 3;
  public static final int APPNUM = 4;
  public static final int LASTUSEDCODE = 5;
  public static final int UNIVERSE_SIZE = 6;
  public static final int WIN_BASE = 7;
  public static final int WIN_SIZE = 8;
  public static final int WIN_DISP_UNIT = 9;
  public static final int WIN_CREATE_FLAVOR = 10;
  public static final int WIN_MODEL = 11;

  // Values of a window's attributes.
  public static final int WIN_FLAVOR_CREATE = 1;
  public static final int WIN_FLAVOR_ALLOCATE = 2;
  public static final int WIN_FLAVOR_DYNAMIC = 3;
  public static final int WIN_FLAVOR_SHARED = 4;
  public static final int WIN_UNIFIED = 0;
  public static final int WIN_SEPARATE = 1;

  /** The bytes of the attached buffer that a buffered send takes besides its data. */
  public static final int BSEND_OVERHEAD = BufferedSends.OVERHEAD_BYTES;

  /** In place of a buffer to attach, it lets buffered sends take as much memory as they need. */
  public static final byte[] BUFFER_AUTOMATIC = BufferedSends.AUTOMATIC;

  // Limits on strings.
  public static final int MAX_PSET_NAME_LEN = 256;
  public static final int MAX_STRINGTAG_LEN = 256;
  public static final int MAX_OBJECT_NAME = 128;
  public static final int MAX_PORT_NAME = 1024;
  public static final int MAX_DATAREP_STRING = 128;
  public static final int MAX_INFO_KEY = 255;
  public static final int MAX_INFO_VAL = 1024;

  // Arguments of calls on files.
  public static final int MODE_CREATE = 1;
  public static final int MODE_RDONLY = 2;
  public static final int MODE_WRONLY = 4;
  public static final int MODE_RDWR = 8;
  public static final int MODE_DELETE_ON_CLOSE = 16;
  public static final int MODE_UNIQUE_OPEN = 32;
  public static final int MODE_EXCL = 64;
  public static final int MODE_APPEND = 128;
  public static final int MODE_SEQUENTIAL = 256;
  public static final int DISPLACEMENT_CURRENT = Integer.MIN_VALUE;
  public static final int SEEK_SET = 600;
  public static final int SEEK_CUR = 602;
  public static final int SEEK_END = 604;

  // Arguments of calls on windows.
  public static final int MODE_NOCHECK = 1;
  public static final int MODE_NOPRECEDE = 2;
  public static final int MODE_NOPUT = 4;
  public static final int MODE_NOSTORE = 8;
  public static final int MODE_NOSUCCEED = 16;
  public static final int LOCK_EXCLUSIVE = 1;
  public static final int LOCK_SHARED = 2;

  /** Ends the job with one line that names the error. It is the default. */
  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

  /** Ends the communicator's ranks, and so the job, just as {@link #ERRORS_ARE_FATAL} does. */
  public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

  /** Throws {@link MPIException}. */
  public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

  // Error classes.
  public static final int SUCCESS = ErrorClass.SUCCESS.code();
  public static final int ERR_BUFFER = ErrorClass.BUFFER.code();
  public static final int ERR_COUNT = ErrorClass.COUNT.code();
  public static final int ERR_TYPE = ErrorClass.TYPE.code();
  public static final int ERR_TAG = ErrorClass.TAG.code();
  public static final int ERR_COMM = ErrorClass.COMM.code();
  public static final int ERR_RANK = ErrorClass.RANK.code();
  public static final int ERR_REQUEST = ErrorClass.REQUEST.code();
  public static final int ERR_ROOT = ErrorClass.ROOT.code();
  public static final int ERR_GROUP = ErrorClass.GROUP.code();
  public static final int ERR_OP = ErrorClass.OP.code();
  public static final int ERR_TOPOLOGY = ErrorClass.TOPOLOGY.code();
  public static final int ERR_DIMS = ErrorClass.DIMS.code();
  public static final int ERR_ARG = ErrorClass.ARG.code();
  public static final int ERR_UNKNOWN = ErrorClass.UNKNOWN.code();
  public static final int ERR_TRUNCATE = ErrorClass.TRUNCATE.code();
  public static final int ERR_OTHER = ErrorClass.OTHER.code();
  public static final int ERR_INTERN = ErrorClass.INTERN.code();
  public static final int ERR_IN_STATUS = ErrorClass.IN_STATUS.code();
  public static final int ERR_PENDING = ErrorClass.PENDING.code();
  public static final int ERR_ACCESS = ErrorClass.ACCESS.code();
  public static final int ERR_AMODE = ErrorClass.AMODE.code();
  public static final int ERR_ASSERT = ErrorClass.ASSERT.code();
  public static final int ERR_BAD_FILE = ErrorClass.BAD_FILE.code();
  public static final int ERR_BASE = ErrorClass.BASE.code();
  public static final int ERR_CONVERSION = ErrorClass.CONVERSION.code();
  public static final int ERR_DISP = ErrorClass.DISP.code();
  public static final int ERR_DUP_DATAREP = ErrorClass.DUP_DATAREP.code();
  public static final int ERR_FILE_EXISTS = ErrorClass.FILE_EXISTS.code();
  public static final int ERR_FILE_IN_USE = ErrorClass.FILE_IN_USE.code();
  public static final int ERR_FILE = ErrorClass.FILE.code();
  public static final int ERR_INFO_KEY = ErrorClass.INFO_KEY.code();
  public static final int ERR_INFO_NOKEY = ErrorClass.INFO_NOKEY.code();
  public static final int ERR_INFO_VALUE = ErrorClass.INFO_VALUE.code();
  public static final int ERR_INFO = ErrorClass.INFO.code();
  public static final int ERR_IO = ErrorClass.IO.code();
  public static final int ERR_KEYVAL = ErrorClass.KEYVAL.code();
  public static final int ERR_LOCKTYPE = ErrorClass.LOCKTYPE.code();
  public static final int ERR_NAME = ErrorClass.NAME.code();
  public static final int ERR_NO_MEM = ErrorClass.NO_MEM.code();
  public static final int ERR_NOT_SAME = ErrorClass.NOT_SAME.code();
  public static final int ERR_NO_SPACE = ErrorClass.NO_SPACE.code();
  public static final int ERR_NO_SUCH_FILE = ErrorClass.NO_SUCH_FILE.code();
  public static final int ERR_PORT = ErrorClass.PORT.code();
  public static final int ERR_QUOTA = ErrorClass.QUOTA.code();
  public static final int ERR_READ_ONLY = ErrorClass.READ_ONLY.code();
  public static final int ERR_RMA_CONFLICT = ErrorClass.RMA_CONFLICT.code();
  public static final int ERR_RMA_SYNC = ErrorClass.RMA_SYNC.code();
  public static final int ERR_SERVICE = ErrorClass.SERVICE.code();
  public static final int ERR_SIZE = ErrorClass.SIZE.code();
  public static final int ERR_SPAWN = ErrorClass.SPAWN.code();
  public static final int ERR_UNSUPPORTED_DATAREP = ErrorClass.UNSUPPORTED_DATAREP.code();
  public static final int ERR_UNSUPPORTED_OPERATION = ErrorClass.UNSUPPORTED_OPERATION.code();
  public static final int ERR_WIN = ErrorClass.WIN.code();
  public static final int ERR_RMA_RANGE = ErrorClass.RMA_RANGE.code();
  public static final int ERR_RMA_ATTACH = ErrorClass.RMA_ATTACH.code();
  public static final int ERR_RMA_SHARED = ErrorClass.RMA_SHARED.code();
  public static final int ERR_RMA_FLAVOR = ErrorClass.RMA_FLAVOR.code();
  public static final int ERR_SYSRESOURCE = ErrorClass.SYSRESOURCE.code();
  public static final int ERR_PROC_FAILED = ErrorClass.PROC_FAILED.code();
  public static final int ERR_PROC_FAILED_PENDING = ErrorClass.PROC_FAILED_PENDING.code();
  public static final int ERR_REVOKED = ErrorClass.REVOKED.code();
  public static final int ERR_SESSION = ErrorClass.SESSION.code();
  public static final int ERR_ERRHANDLER = ErrorClass.ERRHANDLER.code();
  public static final int ERR_PROC_ABORTED = ErrorClass.PROC_ABORTED.code();
  public static final int ERR_VALUE_TOO_LARGE = ErrorClass.VALUE_TOO_LARGE.code();
  public static final int ERR_LASTCODE = ErrorCodes.LAST_PREDEFINED;

  /** Keeps the clock's values small, where a double resolves nanoseconds. */
  private static final long CLOCK_ORIGIN = System.nanoTime();

  private static final LifeCycle LIFE_CYCLE = new LifeCycle();

  /** Not the life cycle's monitor, which Init holds while it waits for the other ranks. */
  private static final Object REGISTRY_LOCK = new Object();

  private static @Nullable Registry registry;

  /** There is no need for an instance. */
  public MPI() {}

  /**
   * Joins the job. Any thread may then make MPI calls, whatever the level of thread support.
   * Returns {@code args}.
   */
  public static String[] Init(String[] args) throws MPIException {
    InitThread(args, THREAD_SINGLE);
    return args;
  }

  /**
   * Joins the job. A program that no launcher started is a job of one rank.
   *
   * @param required one of the {@code THREAD_} levels, all of which are supported
   * @return {@code required}
   */
  public static int InitThread(String[] args, int required) throws MPIException {
    if (required < THREAD_SINGLE || required > THREAD_MULTIPLE) {
      throw Errhandler.raise(ErrorClass.ARG, required + " is not a level of thread support");
    }
    LIFE_CYCLE.init(required);
    INFO_ENV.set(ThreadLevels.KEY, ThreadLevels.nameOf(required));
    return required;
  }

  /** For the JVM's exit, or that of a C program. */
  static void leaveAtExit() {
    LIFE_CYCLE.leave();
  }

  static LifeCycle lifeCycle() {
    return LIFE_CYCLE;
  }

  /** The process's settings and counters, which a tool may use before Init. */
  static Registry registry() {
    synchronized (REGISTRY_LOCK) {
      if (registry == null) {
        registry = new Registry(System.getenv());
      }
      return registry;
    }
  }

  /**
   * Leaves the job, once buffered and freed sends are delivered and every rank has called it. A
   * process that has opened a {@link Session} stays in the job until it exits.
   */
  public static void Finalize() throws MPIException {
    LIFE_CYCLE.finalizeWorld();
  }

  /** Whether {@link #Init} has been called. It stays true after {@link #Finalize}. */
  public static boolean isInitialized() throws MPIException {
    return LIFE_CYCLE.isInitialized();
  }

  /** Whether {@link #Finalize} has returned. */
  public static boolean isFinalized() throws MPIException {
    return LIFE_CYCLE.isFinalized();
  }

  /** The level of thread support in force. */
  public static int queryThread() throws MPIException {
    return running().threadLevel();
  }

  /** Whether this thread called {@link #Init}. */
  public static boolean isThreadMain() throws MPIException {
    return running().isMainThread();
  }

  /** Seconds since some moment in the past, which differs from rank to rank. */
  public static double wtime() throws MPIException {
    return (System.nanoTime() - CLOCK_ORIGIN) * 1e-9;
  }

  /** The unit of {@link #wtime} in seconds. */
  public static double wtick() throws MPIException {
    return 1e-9;
  }

  /** The version of the standard. */
  public static Version getVersion() {
    return new Version(VERSION, SUBVERSION);
  }

  /** The library's name and version. */
  public static String getLibVersion() {
    String version = MPI.class.getPackage().getImplementationVersion();
    if (MPI.class.getModule().isNamed()) {
      version = MPI.class.getModule().getDescriptor().rawVersion().orElse(version);
    }
    return "Rankwire " + Objects.requireNonNullElse(version, "(version unknown)");
  }

  /** The host's name, which on Kubernetes is the pod's. */
  public static String getProcessorName() throws MPIException {
    try {
      // InetAddress would ask DNS, which knows nothing of a job's pods.
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      throw Errhandler.raise(ErrorClass.OTHER, "cannot read the host's name: " + e);
    }
  }

  /** For each kind of hardware resource, whether this rank is bound to one instance of it. */
  public static Info getHwResourceInfo() throws MPIException {
    return SplitTypes.hardwareInfo();
  }

  /**
   * Attaches the process's buffer for buffered sends, or {@link #BUFFER_AUTOMATIC}. Each send takes
   * its packed size and {@link #BSEND_OVERHEAD}.
   */
  public static void attachBuffer(byte[] buffer) throws MPIException {
    fallback().run(() -> running().bufferedSends().attach(buffer));
  }

  /**
   * The same with only the buffer's size, which is all that is used of it. {@link #detachBuffer}
   * then returns an empty array.
   */
  public static void attachBuffer(long bytes) throws MPIException {
    fallback().run(() -> running().bufferedSends().attach(bytes));
  }

  /** Waits until buffered sends have left, and returns the attached buffer, or null if none is. */
  public static byte @Nullable [] detachBuffer() throws MPIException {
    return fallback()
        .call(() -> Optional.ofNullable(running().bufferedSends().detach()))
        .orElse(null);
  }

  /** Waits until the sends in the process's buffer have left. It stays attached. */
  public static void flushBuffer() throws MPIException {
    iFlushBuffer().waitFor();
  }

  /** Starts a {@link #flushBuffer}, which does not wait for later sends. */
  public static Request iFlushBuffer() throws MPIException {
    Comm comm = fallback();
    return comm.call(() -> running().started(comm, running().bufferedSends().flush()));
  }

  /**
   * A hook for profilers that instrument this method. MPI itself ignores it, as the standard says.
   */
  public static void pControl(int level, @Nullable Object obj) {}

  /** A new error class, for this rank alone. */
  public static int addErrorClass() throws MPIException {
    return MPIException.CODES.addClass();
  }

  /** A new error code in a class, for this rank alone. */
  public static int addErrorCode(int errorClass) throws MPIException {
    return Errhandler.guard(() -> MPIException.CODES.addCode(errorClass));
  }

  /** Sets the text of an added class or code. */
  public static void addErrorString(int errorCode, String text) throws MPIException {
    Errhandler.guard(
        () -> MPIException.CODES.describe(errorCode, Errhandler.present(text, "the text")));
  }

  /** Removes an added class, which must have no codes and no text. */
  public static void removeErrorClass(int errorClass) throws MPIException {
    Errhandler.guard(() -> MPIException.CODES.remove(errorClass, true));
  }

  /** Removes an added code, which must have no text. */
  public static void removeErrorCode(int errorCode) throws MPIException {
    Errhandler.guard(() -> MPIException.CODES.remove(errorCode, false));
  }

  /** Removes the text of an added class or code. */
  public static void removeErrorString(int errorCode) throws MPIException {
    Errhandler.guard(() -> MPIException.CODES.removeText(errorCode));
  }

  /** The class of an error code. */
  public static int getErrorClass(int errorCode) throws MPIException {
    return Errhandler.guard(() -> MPIException.CODES.classOf(errorCode));
  }

  /** The text of an error code. */
  public static String getErrorString(int errorCode) throws MPIException {
    return Errhandler.guard(() -> MPIException.CODES.textOf(errorCode));
  }

  /** The address of a direct buffer or a native segment, as a displacement from {@link #BOTTOM}. */
  public static long getAddress(Object buffer) throws MPIException {
    return Errhandler.guard(() -> Buffers.addressOf(buffer));
  }

  /** A direct buffer in native byte order. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return DirectBuffers.allocate(capacity).order(ByteOrder.nativeOrder());
  }

  /** A direct buffer of chars in native byte order. */
  public static CharBuffer newCharBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
  }

  /** A direct buffer of shorts in native byte order. */
  public static ShortBuffer newShortBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
  }

  /** A direct buffer of ints in native byte order. */
  public static IntBuffer newIntBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
  }

  /** A direct buffer of longs in native byte order. */
  public static LongBuffer newLongBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
  }

  /** A direct buffer of floats in native byte order. */
  public static FloatBuffer newFloatBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
  }

  /** A direct buffer of doubles in native byte order. */
  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
  }

  /** A view of {@code buf} from index {@code offset} to its capacity, in the same byte order. */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice().order(buf.order());
  }

  /** A view of {@code buf} from index {@code offset} on, in native byte order. */
  public static ByteBuffer slice(byte[] buf, int offset) {
    return slice(ByteBuffer.wrap(buf).order(ByteOrder.nativeOrder()), offset);
  }

  /** A view of {@code buf} from index {@code offset} to its capacity. */
  public static CharBuffer slice(CharBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} on. */
  public static CharBuffer slice(char[] buf, int offset) {
    return CharBuffer.wrap(buf).position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} to its capacity. */
  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} on. */
  public static ShortBuffer slice(short[] buf, int offset) {
    return ShortBuffer.wrap(buf).position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} to its capacity. */
  public static IntBuffer slice(IntBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} on. */
  public static IntBuffer slice(int[] buf, int offset) {
    return IntBuffer.wrap(buf).position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} to its capacity. */
  public static LongBuffer slice(LongBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} on. */
  public static LongBuffer slice(long[] buf, int offset) {
    return LongBuffer.wrap(buf).position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} to its capacity. */
  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} on. */
  public static FloatBuffer slice(float[] buf, int offset) {
    return FloatBuffer.wrap(buf).position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} to its capacity. */
  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  /** A view of {@code buf} from index {@code offset} on. */
  public static DoubleBuffer slice(double[] buf, int offset) {
    return DoubleBuffer.wrap(buf).position(offset).slice();
  }

  /** A view of {@code buf} from byte {@code offset} on. */
  public static MemorySegment slice(MemorySegment buf, long offset) {
    return buf.asSlice(offset);
  }

  /** A count as an int, or {@link #UNDEFINED} if it does not fit. */
  static int narrowed(long count) {
    return count == (int) count ? (int) count : UNDEFINED;
  }

  static String objectName(@Nullable String name) {
    String given = Errhandler.present(name, "the name");
    return given.substring(0, Math.min(given.length(), MAX_OBJECT_NAME - 1));
  }

  /** See {@link RankState#fallback}. While MPI is not in use, it calls no handler. */
  static Comm fallback() {
    RankState current = LIFE_CYCLE.active();
    return current == null ? COMM_WORLD : current.fallback();
  }

  /** The rank, if the world or a session is open. */
  static RankState running() {
    RankState current = LIFE_CYCLE.active();
    if (current == null) {
      throw MPIException.of(RankState.notRunning(null));
    }
    return current;
  }
}

package mpi;

import dev.rankwire.mpj.BaseType;
import dev.rankwire.mpj.Communicator;
import dev.rankwire.mpj.Errors;
import dev.rankwire.mpj.ItemType;
import dev.rankwire.mpj.Numbers;
import dev.rankwire.mpj.Operation;
import dev.rankwire.mpj.ProcessGroup;
import dev.rankwire.mpj.Receipt;
import dev.rankwire.mpj.World;
import java.nio.ByteBuffer;
import java.util.Map;

/** Starting and ending, and the predefined values. Its fields are variables, as in MPJ Express. */
@SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // Init sets the communicators.
public class MPI {
  static {
    Errors.makeWith(MPIException::new);
  }

  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

  // Results of comparisons. Compiled programs have these values in them.
  public static final int IDENT = Numbers.IDENT;
  public static final int CONGRUENT = Numbers.CONGRUENT;
  public static final int SIMILAR = Numbers.SIMILAR;
  public static final int UNEQUAL = Numbers.UNEQUAL;

  public static int UNDEFINED = Numbers.UNDEFINED;
  public static int ANY_SOURCE = Numbers.ANY;
  public static int ANY_TAG = Numbers.ANY;
  public static int PROC_NULL = Numbers.PROC_NULL;

  public static int THREAD_SINGLE = 1;
  public static int THREAD_FUNNELED = 2;
  public static int THREAD_SERIALIZED = 3;
  public static int THREAD_MULTIPLE = 4;

  // Kinds of topology.
  public static int GRAPH = 1;
  public static int CART = 2;

  // Keys of COMM_WORLD's attributes.
  public static int TAG_UB = 0;
  public static int HOST = 1;
  public static int IO = 2;

  // No buffer needs room for a header.
  public static int BSEND_OVERHEAD = 0;
  public static int SEND_OVERHEAD = 0;
  public static int RECV_OVERHEAD = 0;

  public static Datatype NULL = Datatype.wrap(BaseType.NULL);
  public static Datatype BYTE = Datatype.wrap(BaseType.BYTE);
  public static Datatype CHAR = Datatype.wrap(BaseType.CHAR);
  public static Datatype SHORT = Datatype.wrap(BaseType.SHORT);
  public static Datatype BOOLEAN = Datatype.wrap(BaseType.BOOLEAN);
  public static Datatype INT = Datatype.wrap(BaseType.INT);
  public static Datatype LONG = Datatype.wrap(BaseType.LONG);
  public static Datatype FLOAT = Datatype.wrap(BaseType.FLOAT);
  public static Datatype DOUBLE = Datatype.wrap(BaseType.DOUBLE);
  public static Datatype PACKED = Datatype.wrap(BaseType.PACKED);
  public static Datatype OBJECT = Datatype.wrap(BaseType.OBJECT);
  public static Datatype LB = Datatype.wrap(ItemType.marker(true));
  public static Datatype UB = Datatype.wrap(ItemType.marker(false));

  // Pairs of a value and an index, for MAXLOC and MINLOC.
  public static Datatype SHORT2 = Datatype.Contiguous(2, SHORT);
  public static Datatype INT2 = Datatype.Contiguous(2, INT);
  public static Datatype LONG2 = Datatype.Contiguous(2, LONG);
  public static Datatype FLOAT2 = Datatype.Contiguous(2, FLOAT);
  public static Datatype DOUBLE2 = Datatype.Contiguous(2, DOUBLE);

  public static Op MAX = new Op(Operation.MAX);
  public static Op MIN = new Op(Operation.MIN);
  public static Op SUM = new Op(Operation.SUM);
  public static Op PROD = new Op(Operation.PROD);
  public static Op LAND = new Op(Operation.LAND);
  public static Op BAND = new Op(Operation.BAND);
  public static Op LOR = new Op(Operation.LOR);
  public static Op BOR = new Op(Operation.BOR);
  public static Op LXOR = new Op(Operation.LXOR);
  public static Op BXOR = new Op(Operation.BXOR);
  public static Op MAXLOC = new Op(Operation.MAXLOC);
  public static Op MINLOC = new Op(Operation.MINLOC);

  public static Errhandler ERRORS_ARE_FATAL = new Errhandler();
  public static Errhandler ERRORS_RETURN = new Errhandler();

  public static Status EMPTY_STATUS = new Status(Receipt.EMPTY, null);
  public static Request REQUEST_NULL = new Request(null);
  public static Group GROUP_EMPTY = new Group(ProcessGroup.EMPTY);
  public static Group GROUP_NULL = new Group(ProcessGroup.EMPTY);
  public static Comm COMM_NULL = new Comm(new Communicator(ProcessGroup.EMPTY));

  /** Null before {@link #Init}. */
  public static Intracomm COMM_WORLD;

  /** Null before {@link #Init}. */
  public static Comm COMM_SELF;

  private static volatile Errhandler errhandler = ERRORS_RETURN;

  public MPI() {}

  /** Takes the arguments of {@code main}, and returns them without the launcher's. */
  public static synchronized String[] Init(String[] argv) throws MPIException {
    String[] own = World.ownArguments(argv);
    if (!World.isRunning()) {
      COMM_WORLD = new Intracomm(World.start());
      COMM_SELF = new Intracomm(Communicator.self());
      COMM_WORLD.attributes.putAll(
          Map.of(TAG_UB, Numbers.TAG_UB, HOST, PROC_NULL, IO, COMM_WORLD.Rank()));
    }
    return own;
  }

  /** The same as {@link #Init}, which gives {@link #THREAD_MULTIPLE}. */
  public static String[] initThread(int required, int provided, String[] argv) {
    return Init(argv);
  }

  public static void Finalize() throws MPIException {
    World.finish();
  }

  /** True from {@link #Init} until {@link #Finalize}. */
  public static boolean Initialized() throws MPIException {
    return World.isRunning();
  }

  public static boolean isMainThread() {
    return World.isMainThread();
  }

  public static int queryThread() {
    return THREAD_MULTIPLE;
  }

  /** Allows buffered sends of up to the buffer's capacity each. */
  public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
    World.attach(Errors.given(buffer, "the buffer").capacity());
  }

  public static void Buffer_detach() throws MPIException {
    World.attach(-1);
  }

  public static String Get_processor_name() throws MPIException {
    return World.host();
  }

  /** Sets what {@link #Errorhandler_get} returns. Errors throw in any case. */
  public static void Errorhandler_set(Errhandler handler) throws MPIException {
    errhandler = handler;
  }

  public static Errhandler Errorhandler_get() throws MPIException {
    return errhandler;
  }

  /** Seconds since 1970. */
  public static double Wtime() throws MPIException {
    return World.seconds();
  }

  public static double Wtick() throws MPIException {
    return World.tick();
  }
}

package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.topology.Grid;
import java.nio.Buffer;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import mpi.CollectiveCalls.Form;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. The calls that create communicators are collective. A rank that
 * is not in the new communicator gets one for which {@link #isNull} is true. The topologies keep
 * each rank's number, whatever {@code reorder} says.
 */
public class Intracomm extends Comm {
  Intracomm() {}

  @Override
  public Intracomm clone() {
    return dup();
  }

  @Override
  public Intracomm dup() throws MPIException {
    return (Intracomm) super.dup();
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return (Intracomm) super.iDup();
  }

  @Override
  public Intracomm iDupWithInfo(Info info) throws MPIException {
    return (Intracomm) super.iDupWithInfo(info);
  }

  @Override
  public Intracomm shrink() throws MPIException {
    return (Intracomm) super.shrink();
  }

  @Override
  public Intracomm dupWithInfo(Info info) throws MPIException {
    return (Intracomm) super.dupWithInfo(info);
  }

  /**
   * A communicator for each colour, in order of key. A rank that passes {@link MPI#UNDEFINED} gets
   * the null communicator.
   */
  public final Intracomm split(int colour, int key) throws MPIException {
    return split(new Intracomm(), colour, key);
  }

  /**
   * A communicator for each pod if the type is {@link #TYPE_SHARED}, or for each instance of a
   * resource with the other {@code TYPE_} constants. A rank that passes {@link MPI#UNDEFINED} gets
   * the null communicator.
   */
  public final Intracomm splitType(int splitType, int key, @Nullable Info info)
      throws MPIException {
    return SplitTypes.split(this, splitType, key, info);
  }

  /**
   * A communicator of a group, such as one from {@link Session#getGroup}, with no parent. Only the
   * members call it, all with the same tag, which tells concurrent calls apart. An empty group
   * gives the null communicator.
   *
   * @param errhandler the new communicator's, which also gets the errors of this call
   */
  public static Intracomm createFromGroup(
      Group group, String tag, @Nullable Info info, Errhandler errhandler) throws MPIException {
    return GroupCalls.intracommunicator(group, tag, info, errhandler);
  }

  /**
   * A communicator of a group's members. Ranks may give different groups if those do not overlap.
   */
  public final Intracomm create(Group group) throws MPIException {
    int[] ranks = ranksOf(group);
    return split(group.getRank() == MPI.UNDEFINED ? MPI.UNDEFINED : ranks[0], group.getRank());
  }

  /**
   * Like {@link #create}, but only the group's members call it. The tag tells concurrent calls
   * apart.
   */
  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    int[] ranks = ranksOf(group);
    return derive(
        new Intracomm(),
        creator -> {
          PointToPoint.checkTag(tag);
          return group.getRank() == MPI.UNDEFINED ? null : creator.subset(membership(), ranks, tag);
        });
  }

  /**
   * A Cartesian communicator of the lowest ranks, numbered with the last dimension varying fastest.
   */
  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    Grid grid = call(() -> new Grid(dims, periods));
    int place = placeAmong(grid.size(), ErrorClass.DIMS);
    return split(new CartComm(grid), place == MPI.UNDEFINED ? place : 0, place);
  }

  /**
   * A graph communicator of the lowest ranks. Node i's neighbours end at {@code index[i]} in {@code
   * edges}.
   */
  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    GraphParms graph = call(() -> GraphArguments.checked(index, edges));
    int place = placeAmong(graph.getIndexCount(), ErrorClass.TOPOLOGY);
    return split(new GraphComm(graph, null), place == MPI.UNDEFINED ? place : 0, place);
  }

  /** The rank that the caller would have in such a grid, or {@link MPI#UNDEFINED}. */
  public final int mapCart(int[] dims, boolean[] periods) throws MPIException {
    return placeAmong(call(() -> new Grid(dims, periods)).size(), ErrorClass.DIMS);
  }

  /** The rank that the caller would have in such a graph, or {@link MPI#UNDEFINED}. */
  public final int mapGraph(int[] index, int[] edges) throws MPIException {
    return placeAmong(
        call(() -> GraphArguments.checked(index, edges)).getIndexCount(), ErrorClass.TOPOLOGY);
  }

  /**
   * A distributed graph, in which any rank may specify any edges: {@code degrees[i]} of them from
   * {@code sources[i]}.
   */
  public final GraphComm createDistGraph(
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights,
      @Nullable Info info,
      boolean reorder)
      throws MPIException {
    return withNeighbors(
        info, () -> GraphArguments.distribute(this, sources, degrees, destinations, weights));
  }

  /** The same without weights. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder)
      throws MPIException {
    return createDistGraph(sources, degrees, destinations, null, info, reorder);
  }

  /** A distributed graph, in which each rank specifies its own incoming and outgoing edges. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destWeights,
      @Nullable Info info,
      boolean reorder)
      throws MPIException {
    return withNeighbors(
        info,
        () ->
            GraphArguments.adjacent(getSize(), sources, sourceWeights, destinations, destWeights));
  }

  /** The same without weights. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, @Nullable Info info, boolean reorder) throws MPIException {
    return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
  }

  /**
   * Starts {@code maxprocs} processes in the job's pods as a new world, and waits until they have
   * called Init. Either all start, or none do and every rank fails with {@link MPI#ERR_SPAWN}. The
   * first four arguments count only at the root.
   *
   * @param info may have the keys {@code wdir}, {@code path}, {@code host}, {@code env} and {@code
   *     timeout}
   * @param errcodes gets a code for each process, unless it is null
   */
  public final Intercomm spawn(
      @Nullable String command,
      String @Nullable [] argv,
      int maxprocs,
      @Nullable Info info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return state()
        .dynamic
        .spawn(
            this,
            () -> List.of(DynamicProcesses.program(command, argv, maxprocs, info)),
            root,
            errcodes);
  }

  /** A {@link #spawn} of several commands, whose processes form one world in that order. */
  public final Intercomm spawnMultiple(
      String @Nullable [] commands,
      String @Nullable [] @Nullable [] argv,
      int @Nullable [] maxprocs,
      @Nullable Info @Nullable [] info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return state()
        .dynamic
        .spawn(
            this, () -> DynamicProcesses.programs(commands, argv, maxprocs, info), root, errcodes);
  }

  /**
   * Opens a port on which this rank can {@link #accept}, and returns its name. Any process that
   * learns the name can connect, also one of another job.
   */
  public static String openPort() throws MPIException {
    return openPort(null);
  }

  /** The same, with hints, which are ignored. */
  public static String openPort(@Nullable Info info) throws MPIException {
    return DynamicProcesses.current().openPort(info);
  }

  /** Closes a port of this rank's. Those that still wait on it fail with {@link MPI#ERR_PORT}. */
  public static void closePort(String name) throws MPIException {
    DynamicProcesses.current().closePort(name);
  }

  /** Waits for a group to {@link #connect} to a port that the root has opened. */
  public final Intercomm accept(@Nullable String port, int root) throws MPIException {
    return accept(port, null, root);
  }

  /** The same, but for no more seconds than the root's info gives as {@code timeout}. */
  public final Intercomm accept(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    return state().dynamic.accept(this, port, info, root);
  }

  /**
   * Connects to the port that the root names, and waits until the group that opened it calls {@link
   * #accept}.
   */
  public final Intercomm connect(@Nullable String port, int root) throws MPIException {
    return connect(port, null, root);
  }

  /** The same, but for no more seconds than the root's info gives as {@code timeout}. */
  public final Intercomm connect(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    return state().dynamic.connect(this, port, info, root);
  }

  /** Lets every process of this job, spawned or not, find a port by {@link #lookupName}. */
  public static void publishName(String service, String port) throws MPIException {
    publishName(service, null, port);
  }

  /** The same, with hints, which are ignored. */
  public static void publishName(String service, @Nullable Info info, String port)
      throws MPIException {
    DynamicProcesses.current().publishName(service, info, port);
  }

  /**
   * Unpublishes a name, or fails with {@link MPI#ERR_SERVICE} if it does not stand for the port.
   */
  public static void unpublishName(String service, String port) throws MPIException {
    unpublishName(service, null, port);
  }

  /** The same, with hints, which are ignored. */
  public static void unpublishName(String service, @Nullable Info info, String port)
      throws MPIException {
    DynamicProcesses.current().unpublishName(service, info, port);
  }

  /**
   * The port published under a name. If there is none it fails at once, with {@link MPI#ERR_NAME}.
   */
  public static String lookupName(String service) throws MPIException {
    return lookupName(service, null);
  }

  /** The same, with hints, which are ignored. */
  public static String lookupName(String service, @Nullable Info info) throws MPIException {
    return DynamicProcesses.current().lookupName(service, info);
  }

  /** As {@link #allReduceObject}, over the ranks up to and including this one. */
  public final <T extends @Nullable Object> T scanObject(T value, BinaryOperator<T> function)
      throws MPIException {
    return ObjectCalls.<T>typed(new ObjectCalls(this).scan(value, function));
  }

  /** Gives each rank the reduction of the vectors of the ranks up to itself. */
  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    scan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().scan(Form.BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts {@link #scan} with the same arguments. */
  public final Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().scan(Form.NONBLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Prepares a persistent {@link #scan} with the same arguments. */
  public final Prequest scanInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return (Prequest) collectives().scan(Form.PERSISTENT, sendbuf, recvbuf, count, type, op);
  }

  /** Scans in place. */
  public final void scan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    scan(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void scan(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().scan(Form.BLOCKING, buf, buf, count, type, op);
  }

  /** Starts {@link #scan} with the same arguments. */
  public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iScan(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().scan(Form.NONBLOCKING, buf, buf, count, type, op);
  }

  /** Prepares a persistent {@link #scan} with the same arguments. */
  public final Prequest scanInit(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return (Prequest) collectives().scan(Form.PERSISTENT, buf, buf, count, type, op);
  }

  /**
   * Gives each rank the reduction of the vectors of the ranks before it, and leaves rank 0's buffer
   * alone.
   */
  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    exScan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().exScan(Form.BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts {@link #exScan} with the same arguments. */
  public final Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iExScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().exScan(Form.NONBLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Prepares a persistent {@link #exScan} with the same arguments. */
  public final Prequest exScanInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return (Prequest) collectives().exScan(Form.PERSISTENT, sendbuf, recvbuf, count, type, op);
  }

  /** The exclusive scan in place. */
  public final void exScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    exScan(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts. */
  public final void exScan(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    collectives().exScan(Form.BLOCKING, buf, buf, count, type, op);
  }

  /** Starts {@link #exScan} with the same arguments. */
  public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan(buf, (long) count, type, op);
  }

  /** The same, with {@code long} counts and any kind of buffer. */
  public final Request iExScan(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return collectives().exScan(Form.NONBLOCKING, buf, buf, count, type, op);
  }

  /** Prepares a persistent {@link #exScan} with the same arguments. */
  public final Prequest exScanInit(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return (Prequest) collectives().exScan(Form.PERSISTENT, buf, buf, count, type, op);
  }

  @Override
  Comm blank() {
    return new Intracomm();
  }

  /** The caller's rank in a topology of so many nodes, or {@link MPI#UNDEFINED}. */
  private int placeAmong(int nodes, ErrorClass ifTooMany) {
    if (nodes > getSize()) {
      throw fail(
          new MpiFailure(
              ifTooMany,
              "the topology has " + nodes + " nodes, but there are only " + getSize() + " ranks"));
    }
    return getRank() < nodes ? getRank() : MPI.UNDEFINED;
  }

  private GraphComm withNeighbors(@Nullable Info info, Supplier<DistGraphNeighbors> edges) {
    run(() -> Info.hints(info));
    return split(new GraphComm(null, call(edges)), 0, 0);
  }
}

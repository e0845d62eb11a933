package mpi;

import dev.rankwire.mpj.Blocks;
import dev.rankwire.mpj.Communicator;
import dev.rankwire.mpj.Errors;
import dev.rankwire.mpj.Topologies;
import org.jspecify.annotations.Nullable;

/** A communicator of one group, with its collectives. Displacements count array elements. */
public class Intracomm extends Comm {
  private static final int[] NO_COUNTS = {};

  Intracomm(Communicator communicator) {
    super(communicator);
  }

  public static int Compare(Comm comm1, Comm comm2) throws MPIException {
    return Comm.Compare(comm1, comm2);
  }

  /** Every colour gives a communicator, {@link MPI#UNDEFINED} too. */
  public Intracomm Split(int color, int key) throws MPIException {
    return new Intracomm(communicator.split(color, key));
  }

  /** Only the group's members need call it. In the result, any other has the rank -1. */
  public Intracomm Create(Group group) throws MPIException {
    return new Intracomm(communicator.create(Group.of(group)));
  }

  @Override
  public Object clone() throws MPIException {
    return new Intracomm(communicator.duplicate());
  }

  /** Returns null to a rank for which the grid has no place. */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    Communicator grid = Topologies.grid(communicator, dims, periods);
    return grid == null ? null : new Cartcomm(grid);
  }

  /** Returns null to a rank for which the graph has no place. */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    Communicator graph = Topologies.graph(communicator, index, edges);
    return graph == null ? null : new Graphcomm(graph);
  }

  public void Barrier() throws MPIException {
    communicator.collectives().barrier();
  }

  public void Bcast(Object buf, int offset, int count, Datatype datatype, int root)
      throws MPIException {
    communicator.collectives().broadcast(items(buf, offset, count, datatype), root);
  }

  public void Gather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    communicator
        .collectives()
        .gather(
            items(sendbuf, sendoffset, sendcount, sendtype),
            blocks(recvbuf, recvoffset, recvcount, recvtype),
            root);
  }

  public void Gatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    communicator
        .collectives()
        .gather(
            items(sendbuf, sendoffset, sendcount, sendtype),
            blocks(recvbuf, recvoffset, recvcount, rdispls, recvtype),
            root);
  }

  public void Scatter(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    communicator
        .collectives()
        .scatter(
            blocks(sendbuf, sendoffset, sendcount, sendtype),
            items(recvbuf, recvoffset, recvcount, recvtype),
            root);
  }

  public void Scatterv(
      Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    communicator
        .collectives()
        .scatter(
            blocks(sendbuf, sendoffset, sendcount, sdispls, sendtype),
            items(recvbuf, recvoffset, recvcount, recvtype),
            root);
  }

  public void Allgather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    communicator
        .collectives()
        .allGather(
            items(sendbuf, sendoffset, sendcount, sendtype),
            blocks(recvbuf, recvoffset, recvcount, recvtype));
  }

  public void Allgatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    communicator
        .collectives()
        .allGather(
            items(sendbuf, sendoffset, sendcount, sendtype),
            blocks(recvbuf, recvoffset, recvcount, rdispls, recvtype));
  }

  public void Alltoall(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    communicator
        .collectives()
        .allToAll(
            blocks(sendbuf, sendoffset, sendcount, sendtype),
            blocks(recvbuf, recvoffset, recvcount, recvtype));
  }

  public void Alltoallv(
      Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    communicator
        .collectives()
        .allToAll(
            blocks(sendbuf, sendoffset, sendcount, sdispls, sendtype),
            blocks(recvbuf, recvoffset, recvcount, rdispls, recvtype));
  }

  public void Reduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root)
      throws MPIException {
    communicator
        .reductions()
        .reduce(
            items(sendbuf, sendoffset, count, datatype),
            items(recvbuf, recvoffset, count, datatype),
            Op.of(op),
            root);
  }

  public void Allreduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    communicator
        .reductions()
        .allReduce(
            items(sendbuf, sendoffset, count, datatype),
            items(recvbuf, recvoffset, count, datatype),
            Op.of(op));
  }

  public void Scan(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    communicator
        .reductions()
        .scan(
            items(sendbuf, sendoffset, count, datatype),
            items(recvbuf, recvoffset, count, datatype),
            Op.of(op));
  }

  public void Reduce_scatter(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op)
      throws MPIException {
    communicator
        .reductions()
        .reduceScatter(
            items(sendbuf, sendoffset, 0, datatype),
            items(recvbuf, recvoffset, 0, datatype),
            Errors.given(recvcounts, "the array of counts"),
            Op.of(op));
  }

  /** A rank that does not use the blocks may give null for any of it. */
  private static Blocks blocks(
      @Nullable Object buf, int offset, int count, @Nullable Datatype type) {
    return new Blocks(items(buf, offset, count, type == null ? MPI.NULL : type), null, null);
  }

  private static Blocks blocks(
      @Nullable Object buf,
      int offset,
      int @Nullable [] counts,
      int @Nullable [] displs,
      @Nullable Datatype type) {
    return new Blocks(
        blocks(buf, offset, 0, type).first(), counts == null ? NO_COUNTS : counts, displs);
  }
}

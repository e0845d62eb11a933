package mpi;

import mpi.CollectiveCalls.Form;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's v and w collectives with counts and displacements in {@code long[]}. Pass {@link
 * MPI#IN_PLACE} for a call in place. They are no overloads in {@link Comm}, because ranks pass null
 * for arrays that they do not use, which would fit both.
 */
public final class LargeCounts {
  private final Comm comm;

  LargeCounts(Comm comm) {
    this.comm = comm;
  }

  /** As {@link Comm#gatherv}. */
  public void gatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long @Nullable [] recvcounts,
      long @Nullable [] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    comm.collectives()
        .gatherv(
            Form.BLOCKING,
            sendbuf,
            sendcount,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype,
            root);
  }

  /** As {@link Comm#iGatherv}. */
  public Request iGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long @Nullable [] recvcounts,
      long @Nullable [] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    return comm.collectives()
        .gatherv(
            Form.NONBLOCKING,
            sendbuf,
            sendcount,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype,
            root);
  }

  /** As {@link Comm#gathervInit}. */
  public Prequest gathervInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long @Nullable [] recvcounts,
      long @Nullable [] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .gatherv(
                Form.PERSISTENT,
                sendbuf,
                sendcount,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype,
                root);
  }

  /** As {@link Comm#scatterv}. */
  public void scatterv(
      @Nullable Object sendbuf,
      long @Nullable [] sendcounts,
      long @Nullable [] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    comm.collectives()
        .scatterv(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcount,
            recvtype,
            root);
  }

  /** As {@link Comm#iScatterv}. */
  public Request iScatterv(
      @Nullable Object sendbuf,
      long @Nullable [] sendcounts,
      long @Nullable [] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return comm.collectives()
        .scatterv(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcount,
            recvtype,
            root);
  }

  /** As {@link Comm#scattervInit}. */
  public Prequest scattervInit(
      @Nullable Object sendbuf,
      long @Nullable [] sendcounts,
      long @Nullable [] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .scatterv(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                recvtype,
                root);
  }

  /** As {@link Comm#allGatherv}. */
  public void allGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    comm.collectives()
        .allGatherv(
            Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** As {@link Comm#iAllGatherv}. */
  public Request iAllGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return comm.collectives()
        .allGatherv(
            Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** As {@link Comm#allGathervInit}. */
  public Prequest allGathervInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .allGatherv(
                Form.PERSISTENT,
                sendbuf,
                sendcount,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** As {@link Comm#allToAllv}. */
  public void allToAllv(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    comm.collectives()
        .allToAllv(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** As {@link Comm#iAllToAllv}. */
  public Request iAllToAllv(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return comm.collectives()
        .allToAllv(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** As {@link Comm#allToAllvInit}. */
  public Prequest allToAllvInit(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .allToAllv(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** As {@link Comm#allToAllw}. */
  public void allToAllw(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    comm.collectives()
        .allToAllw(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** As {@link Comm#iAllToAllw}. */
  public Request iAllToAllw(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return comm.collectives()
        .allToAllw(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** As {@link Comm#allToAllwInit}. */
  public Prequest allToAllwInit(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .allToAllw(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtypes,
                recvbuf,
                recvcounts,
                rdispls,
                recvtypes);
  }

  /** As {@link Comm#reduceScatter}. */
  public void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long[] recvcounts, Datatype type, Op op)
      throws MPIException {
    comm.collectives().reduceScatter(Form.BLOCKING, sendbuf, recvbuf, recvcounts, type, op);
  }

  /** As {@link Comm#iReduceScatter}. */
  public Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return comm.collectives()
        .reduceScatter(Form.NONBLOCKING, sendbuf, recvbuf, recvcounts, type, op);
  }

  /** As {@link Comm#reduceScatterInit}. */
  public Prequest reduceScatterInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return (Prequest)
        comm.collectives().reduceScatter(Form.PERSISTENT, sendbuf, recvbuf, recvcounts, type, op);
  }

  /** As {@link Comm#neighborAllGatherv}. */
  public void neighborAllGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    comm.collectives()
        .neighborAllGatherv(
            Form.BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** As {@link Comm#iNeighborAllGatherv}. */
  public Request iNeighborAllGatherv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return comm.collectives()
        .neighborAllGatherv(
            Form.NONBLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
  }

  /** As {@link Comm#neighborAllGathervInit}. */
  public Prequest neighborAllGathervInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .neighborAllGatherv(
                Form.PERSISTENT,
                sendbuf,
                sendcount,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** As {@link Comm#neighborAllToAllv}. */
  public void neighborAllToAllv(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    comm.collectives()
        .neighborAllToAllv(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** As {@link Comm#iNeighborAllToAllv}. */
  public Request iNeighborAllToAllv(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return comm.collectives()
        .neighborAllToAllv(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtype,
            recvbuf,
            recvcounts,
            rdispls,
            recvtype);
  }

  /** As {@link Comm#neighborAllToAllvInit}. */
  public Prequest neighborAllToAllvInit(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .neighborAllToAllv(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                recvbuf,
                recvcounts,
                rdispls,
                recvtype);
  }

  /** As {@link Comm#neighborAllToAllw}. */
  public void neighborAllToAllw(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    comm.collectives()
        .neighborAllToAllw(
            Form.BLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** As {@link Comm#iNeighborAllToAllw}. */
  public Request iNeighborAllToAllw(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return comm.collectives()
        .neighborAllToAllw(
            Form.NONBLOCKING,
            sendbuf,
            sendcounts,
            sdispls,
            sendtypes,
            recvbuf,
            recvcounts,
            rdispls,
            recvtypes);
  }

  /** As {@link Comm#neighborAllToAllwInit}. */
  public Prequest neighborAllToAllwInit(
      @Nullable Object sendbuf,
      long[] sendcounts,
      long[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      long[] recvcounts,
      long[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return (Prequest)
        comm.collectives()
            .neighborAllToAllw(
                Form.PERSISTENT,
                sendbuf,
                sendcounts,
                sdispls,
                sendtypes,
                recvbuf,
                recvcounts,
                rdispls,
                recvtypes);
  }
}

package mpi;

import static mpi.MPI.IN_PLACE;

import dev.rankwire.runtime.collective.BlockingCollectives;
import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.reduction.Reduction;
import java.lang.foreign.MemorySegment.Scope;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of one communicator's collectives, and runs them in the form asked for. Each
 * spells out its locking and error handling, because a lambda would allocate. Counts and
 * displacements for each rank come in an {@code int[]} or a {@code long[]}.
 */
final class CollectiveCalls {
  enum Form {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT
  }

  private final Comm comm;
  private final RankState state;
  private final Progress progress;
  private final Collectives collectives;
  private final BlockingCollectives blocking;
  private final boolean inter;
  private final int rank;
  private final int localSize;

  /** The ranks that data goes to: those of the remote group, in an intercommunicator. */
  private final int size;

  // Views that every call reuses. A schedule takes copies.
  private final Region in = new Region();
  private final Region out = new Region();
  private final BlockViews sources = new BlockViews(false);
  private final BlockViews targets = new BlockViews(true);

  CollectiveCalls(Comm comm, RankState state, Membership membership) {
    this.comm = comm;
    this.state = state;
    progress = state.progress;
    collectives = membership.collectives();
    blocking = collectives.blocking();
    inter = membership.isInter();
    rank = membership.communicator().rank();
    localSize = membership.localSize();
    size = membership.communicator().size();
  }

  @CompilationRoot
  Request barrier(Form form) {
    progress.enter();
    try {
      return isPlain(form) && blocking.barrier()
          ? MPI.REQUEST_NULL
          : launch(form, collectives.barrier());
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request bcast(Form form, @Nullable Object buf, long count, Datatype type, int root) {
    progress.enter();
    try {
      Region data =
          isRoot(root)
              ? source(buf, count, type)
              : isMember(root) ? target(buf, count, type) : null;
      return data != null && isPlain(form) && blocking.broadcast(data, root)
          ? MPI.REQUEST_NULL
          : launch(form, collectives.broadcast(data, root));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request gather(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root) {
    progress.enter();
    try {
      Region all = isRoot(root) ? target(recvbuf, forAll(recvcount), recvtype) : null;
      Region mine =
          isMember(root) ? sourceOrInPlace(sendbuf, sendcount, sendtype, all != null) : null;
      if (all != null) {
        mine = unaliased(form, mine, sendbuf, recvbuf);
      }
      return launch(form, collectives.gather(mine, all, root));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request gatherv(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      @Nullable Object rdispls,
      Datatype recvtype,
      int root) {
    progress.enter();
    try {
      Region[] all =
          isRoot(root) ? targets.varying(size, recvbuf, recvcounts, rdispls, recvtype) : null;
      Region mine =
          isMember(root) ? sourceOrInPlace(sendbuf, sendcount, sendtype, all != null) : null;
      if (all != null && mine != null && mustCopy(form, sendbuf, recvbuf)) {
        mine = ArenaHolds.copyOf(mine);
      }
      return launch(form, collectives.gatherv(mine, all, root));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request scatter(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root) {
    progress.enter();
    try {
      Region all = isRoot(root) ? source(sendbuf, forAll(sendcount), sendtype) : null;
      Region mine =
          isMember(root) ? targetOrInPlace(recvbuf, recvcount, recvtype, all != null) : null;
      if (all != null && mine != null) {
        all = unaliased(form, all, sendbuf, recvbuf);
      }
      return launch(form, collectives.scatter(all, mine, root));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request scatterv(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object sendcounts,
      @Nullable Object sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root) {
    progress.enter();
    try {
      Region[] all =
          isRoot(root) ? sources.varying(size, sendbuf, sendcounts, sdispls, sendtype) : null;
      Region mine =
          isMember(root) ? targetOrInPlace(recvbuf, recvcount, recvtype, all != null) : null;
      if (all != null && mine != null) {
        all = unaliased(form, all, sendbuf, recvbuf);
      }
      return launch(form, collectives.scatterv(all, mine, root));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request allGather(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype) {
    progress.enter();
    try {
      Region all = target(recvbuf, forAll(recvcount), recvtype);
      Region mine =
          unaliased(form, sourceOrInPlace(sendbuf, sendcount, sendtype, true), sendbuf, recvbuf);
      return isPlain(form) && blocking.allgather(mine, all)
          ? MPI.REQUEST_NULL
          : launch(form, collectives.allgather(mine, all));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request allGatherv(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      @Nullable Object rdispls,
      Datatype recvtype) {
    progress.enter();
    try {
      Region[] all = targets.varying(size, recvbuf, recvcounts, rdispls, recvtype);
      Region mine = sourceOrInPlace(sendbuf, sendcount, sendtype, true);
      if (mine != null && mustCopy(form, sendbuf, recvbuf)) {
        mine = ArenaHolds.copyOf(mine);
      }
      return launch(form, collectives.allgatherv(mine, all));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request allToAll(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype) {
    progress.enter();
    try {
      Region receive = target(recvbuf, forAll(recvcount), recvtype);
      Region send = sourceOrInPlace(sendbuf, forAll(sendcount), sendtype, true);
      send = unaliased(form, send, sendbuf, recvbuf);
      return isPlain(form) && blocking.alltoall(send, receive)
          ? MPI.REQUEST_NULL
          : launch(form, collectives.alltoall(send, receive));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request allToAllv(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object sendcounts,
      @Nullable Object sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      @Nullable Object rdispls,
      Datatype recvtype) {
    progress.enter();
    try {
      Region[] send =
          isInPlace(sendbuf, true)
              ? null
              : unaliased(
                  form,
                  sources.varying(size, sendbuf, sendcounts, sdispls, sendtype),
                  sendbuf,
                  recvbuf);
      return exchange(form, send, targets.varying(size, recvbuf, recvcounts, rdispls, recvtype));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request allToAllw(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object sendcounts,
      @Nullable Object sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      @Nullable Object rdispls,
      Datatype[] recvtypes) {
    progress.enter();
    try {
      Region[] send =
          isInPlace(sendbuf, true)
              ? null
              : unaliased(
                  form,
                  sources.typed(size, sendbuf, sendcounts, sdispls, sendtypes),
                  sendbuf,
                  recvbuf);
      return exchange(form, send, targets.typed(size, recvbuf, recvcounts, rdispls, recvtypes));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request reduce(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op,
      int root) {
    progress.enter();
    try {
      Region result = isRoot(root) ? target(recvbuf, count, type) : null;
      Region operand =
          !isMember(root)
              ? null
              : result == null
                  ? source(sendbuf, count, type)
                  : operand(sendbuf, recvbuf, count, type);
      Reduction reduction = Op.bind(op, type, sendbuf, recvbuf);
      return isPlain(form) && blocking.reduce(operand, result, reduction, root)
          ? MPI.REQUEST_NULL
          : launch(form, collectives.reduce(operand, result, reduction, root));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  @CompilationRoot
  Request allReduce(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op) {
    progress.enter();
    try {
      Region operand = operand(sendbuf, recvbuf, count, type);
      Region result = target(recvbuf, count, type);
      Reduction reduction = Op.bind(op, type, sendbuf, recvbuf);
      return isPlain(form) && blocking.allreduce(operand, result, reduction)
          ? MPI.REQUEST_NULL
          : launch(form, collectives.allreduce(operand, result, reduction));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request scan(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op) {
    progress.enter();
    try {
      Region operand = operand(sendbuf, recvbuf, count, type);
      return launch(
          form,
          collectives.scan(
              operand, target(recvbuf, count, type), Op.bind(op, type, sendbuf, recvbuf)));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request exScan(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op) {
    progress.enter();
    try {
      Region operand = operand(sendbuf, recvbuf, count, type);
      Region result = rank == 0 && operand != null ? null : target(recvbuf, count, type);
      return launch(form, collectives.exscan(operand, result, Op.bind(op, type, sendbuf, recvbuf)));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request reduceScatterBlock(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op) {
    progress.enter();
    try {
      long total = times(count, localSize);
      Region operand = operand(sendbuf, recvbuf, total, type);
      Region result = target(recvbuf, operand == null ? total : count, type);
      return launch(
          form,
          collectives.reduceScatterBlock(operand, result, Op.bind(op, type, sendbuf, recvbuf)));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request reduceScatter(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      Datatype type,
      Op op) {
    progress.enter();
    try {
      Object counts = BlockViews.entries(recvcounts, localSize, "counts");
      long[] bytes = new long[localSize];
      long total = 0;
      for (int i = 0; i < localSize; i++) {
        long count = BlockViews.entry(counts, i);
        bytes[i] = Datatype.committed(type).packedSize(count);
        total += count;
        if (total < 0) {
          throw new MpiFailure(ErrorClass.COUNT, "the counts exceed 2^63 in all");
        }
      }
      Region operand = operand(sendbuf, recvbuf, total, type);
      Region result =
          target(recvbuf, operand == null ? total : BlockViews.entry(counts, rank), type);
      return launch(
          form,
          collectives.reduceScatter(operand, result, bytes, Op.bind(op, type, sendbuf, recvbuf)));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request neighborAllGather(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype) {
    progress.enter();
    try {
      return withNeighbours(
          form,
          unaliased(
              form, sources.even(outDegree(), sendbuf, sendcount, 0, sendtype), sendbuf, recvbuf),
          targets.even(inDegree(), recvbuf, recvcount, recvcount, recvtype));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request neighborAllGatherv(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      @Nullable Object rdispls,
      Datatype recvtype) {
    progress.enter();
    try {
      return withNeighbours(
          form,
          unaliased(
              form, sources.even(outDegree(), sendbuf, sendcount, 0, sendtype), sendbuf, recvbuf),
          targets.varying(inDegree(), recvbuf, recvcounts, rdispls, recvtype));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request neighborAllToAll(
      Form form,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype) {
    progress.enter();
    try {
      return withNeighbours(
          form,
          unaliased(
              form,
              sources.even(outDegree(), sendbuf, sendcount, sendcount, sendtype),
              sendbuf,
              recvbuf),
          targets.even(inDegree(), recvbuf, recvcount, recvcount, recvtype));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request neighborAllToAllv(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object sendcounts,
      @Nullable Object sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      @Nullable Object rdispls,
      Datatype recvtype) {
    progress.enter();
    try {
      return withNeighbours(
          form,
          unaliased(
              form,
              sources.varying(outDegree(), sendbuf, sendcounts, sdispls, sendtype),
              sendbuf,
              recvbuf),
          targets.varying(inDegree(), recvbuf, recvcounts, rdispls, recvtype));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  Request neighborAllToAllw(
      Form form,
      @Nullable Object sendbuf,
      @Nullable Object sendcounts,
      @Nullable Object sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      @Nullable Object recvcounts,
      @Nullable Object rdispls,
      Datatype[] recvtypes) {
    progress.enter();
    try {
      return withNeighbours(
          form,
          unaliased(
              form,
              sources.typed(outDegree(), sendbuf, sendcounts, sdispls, sendtypes),
              sendbuf,
              recvbuf),
          targets.typed(inDegree(), recvbuf, recvcounts, rdispls, recvtypes));
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      leave();
    }
  }

  private Request exchange(Form form, Region @Nullable [] send, Region[] receive) {
    return isPlain(form)
            && (send == null || sources.isPlain())
            && targets.isPlain()
            && blocking.alltoallv(send, receive)
        ? MPI.REQUEST_NULL
        : launch(form, collectives.alltoallv(send, receive));
  }

  /** Whether {@link BlockingCollectives} may be offered the call. */
  private boolean isPlain(Form form) {
    return form == Form.BLOCKING
        && in.scope() == null
        && out.scope() == null
        && in.order() == ValueOrder.NATIVE
        && out.order() == ValueOrder.NATIVE;
  }

  private Request launch(Form form, Schedule schedule) {
    // A call uses either a whole view or blocks, for each of its two buffers.
    Scope read = in.scope() != null ? in.scope() : sources.scope();
    Scope written = out.scope() != null ? out.scope() : targets.scope();
    ValueOrder order = orderOf(in, sources).and(orderOf(out, targets));
    if (form == Form.PERSISTENT) {
      return Prequest.ofCollective(
          comm, schedule.persist(), () -> schedule.start(read, written, order));
    }
    if (form == Form.NONBLOCKING) {
      return state.started(comm, schedule.start(read, written, order));
    }
    state.complete(schedule.start(read, written, order));
    return MPI.REQUEST_NULL;
  }

  private static ValueOrder orderOf(Region whole, BlockViews blocks) {
    return whole.size() > 0 ? whole.order() : blocks.order();
  }

  /** The views must not keep the program's buffers alive. */
  private void leave() {
    in.clear();
    out.clear();
    sources.clear();
    targets.clear();
    progress.exit();
  }

  private Request withNeighbours(Form form, Region[] send, Region[] receive) {
    return launch(form, collectives.neighbourExchange(comm.neighbourhood(), send, receive));
  }

  private int inDegree() {
    return comm.neighbourhood().sources().length;
  }

  private int outDegree() {
    return comm.neighbourhood().destinations().length;
  }

  /** Checks the root argument, and says whether this rank is the root. */
  boolean isRoot(int root) {
    if (inter && (root == MPI.ROOT || root == MPI.PROC_NULL)) {
      return root == MPI.ROOT;
    }
    Comm.checkRank(ErrorClass.ROOT, root, size);
    return !inter && root == rank;
  }

  /**
   * Whether this rank has a block of its own, as the root's group of an intercommunicator has not.
   */
  private static boolean isMember(int root) {
    return root >= 0;
  }

  private Region source(@Nullable Object buf, long count, Datatype type) {
    return Buffers.source(in, buf, count, type);
  }

  private Region target(@Nullable Object buf, long count, Datatype type) {
    return Buffers.target(out, buf, count, type);
  }

  private @Nullable Region sourceOrInPlace(
      @Nullable Object buf, long count, Datatype type, boolean allowed) {
    return isInPlace(buf, allowed) ? null : source(buf, count, type);
  }

  private @Nullable Region targetOrInPlace(
      @Nullable Object buf, long count, Datatype type, boolean allowed) {
    return isInPlace(buf, allowed) ? null : target(buf, count, type);
  }

  /** A reduction is in place when its two buffers are one. */
  private @Nullable Region operand(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type) {
    return sourceOrInPlace(
        Buffers.isSame(sendbuf, recvbuf) ? IN_PLACE : sendbuf, count, type, true);
  }

  private boolean isInPlace(@Nullable Object buf, boolean allowed) {
    if (buf == IN_PLACE && (inter || !allowed)) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          inter
              ? "a collective on an intercommunicator cannot be in place"
              : "only the root can call the in-place form");
    }
    return buf == IN_PLACE;
  }

  /** Open MPI copies arrays, so programs written for it may pass one buffer on both sides. */
  private static @Nullable Region unaliased(
      Form form, @Nullable Region send, @Nullable Object sendbuf, @Nullable Object recvbuf) {
    if (send == null || !Buffers.isSame(sendbuf, recvbuf) || sendbuf == MPI.BOTTOM) {
      return send;
    } else if (form == Form.PERSISTENT) {
      throw new MpiFailure(ErrorClass.BUFFER, "both buffers are the same; call the in-place form");
    }
    return ArenaHolds.copyOf(send);
  }

  private static Region[] unaliased(
      Form form, Region[] send, @Nullable Object sendbuf, @Nullable Object recvbuf) {
    return mustCopy(form, sendbuf, recvbuf)
        ? Arrays.stream(send).map(ArenaHolds::copyOf).toArray(Region[]::new)
        : send;
  }

  /**
   * Displacements or a datatype may keep the two sides of one buffer apart, as in a halo exchange,
   * so a persistent form is not refused. Open MPI's copy is made in blocking calls only.
   */
  private static boolean mustCopy(Form form, @Nullable Object sendbuf, @Nullable Object recvbuf) {
    return form == Form.BLOCKING && Buffers.isSame(sendbuf, recvbuf);
  }

  private long forAll(long count) {
    return times(count, size);
  }

  /** A negative count is passed on as it is, so that the error can name it. */
  private static long times(long count, int ranks) {
    if (count > Integer.MAX_VALUE && count > Long.MAX_VALUE / ranks) {
      throw new MpiFailure(
          ErrorClass.COUNT, "the count " + count + " for each rank exceeds 2^63 in all");
    }
    return count < 0 ? count : count * ranks;
  }
}

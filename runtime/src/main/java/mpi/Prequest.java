package mpi;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.partitioned.PartitionedReceive;
import dev.rankwire.runtime.messaging.partitioned.PartitionedSend;
import dev.rankwire.runtime.messaging.partitioned.PartitionedTransfer;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A send, receive, partitioned operation or collective whose arguments are fixed, and which can be
 * started many times.
 */
public final class Prequest extends Request {
  /** The operation that serves every run: a collective's schedule, or a partitioned one. */
  private final @Nullable Operation reused;

  /** Null once freed. */
  private @Nullable Supplier<Operation> starter;

  private Prequest(Comm comm, Supplier<Operation> starter, @Nullable Operation reused) {
    super(comm, null);
    this.starter = starter;
    this.reused = reused;
  }

  static Prequest ofTransfers(Comm comm, Supplier<Operation> starter) {
    return new Prequest(comm, starter, null);
  }

  static Prequest ofCollective(Comm comm, Schedule schedule, Supplier<Operation> starter) {
    return new Prequest(comm, starter, schedule);
  }

  static Prequest ofPartitions(Comm comm, PartitionedTransfer transfer) {
    return new Prequest(comm, transfer::start, transfer);
  }

  /** Starts a run, with what the buffer holds now. The last one must have been completed. */
  public void start() throws MPIException {
    Progress progress = comm.enter();
    try {
      if (starter == null || operation != null) {
        throw new MpiFailure(
            ErrorClass.REQUEST,
            starter == null ? "the request was freed" : "the request is still active");
      }
      operation = starter.get();
      comm.state().progress.pollIfBusy();
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  /** Starts the requests in order. */
  public static void startAll(Prequest[] requests) throws MPIException {
    for (Prequest request : Errhandler.given(requests, "the array of requests")) {
      if (request == null) {
        throw Errhandler.raise(ErrorClass.REQUEST, "a request is null");
      }
      request.start();
    }
  }

  /** Lets a started {@link Comm#pSendInit} send a partition, which must not change afterwards. */
  public void pReady(int partition) throws MPIException {
    pReadyList(new int[] {partition});
  }

  /** {@link #pReady} for the partitions from {@code first} to {@code last}, both included. */
  public void pReadyRange(int first, int last) throws MPIException {
    pReadyList(comm.call(() -> activeSend().range(first, last)));
  }

  /** {@link #pReady} for several partitions. */
  public void pReadyList(int[] partitions) throws MPIException {
    comm.run(
        () -> {
          activeSend().markReady(Errhandler.present(partitions, "the array of partitions"));
          comm.state().progress.poll();
        });
  }

  /**
   * Whether a partition of a {@link Comm#pRecvInit} holds this run's data, and may be read. It is
   * true while the request is not active.
   */
  public boolean pArrived(int partition) throws MPIException {
    return comm.call(
        () -> {
          if (!(reused instanceof PartitionedReceive receive)) {
            throw new MpiFailure(ErrorClass.REQUEST, "the request is not a partitioned receive");
          }
          comm.state().progress.pollOrYield();
          return receive.hasArrived(partition, operation != null);
        });
  }

  private PartitionedSend activeSend() {
    if (operation instanceof PartitionedSend send) {
      return send;
    }
    throw new MpiFailure(ErrorClass.REQUEST, "the request is not a started partitioned send");
  }

  @Override
  public void free() throws MPIException {
    super.free();
    if (reused != null && starter != null) {
      comm.run(reused::release);
    }
    starter = null;
  }

  @Override
  public boolean isNull() {
    return starter == null;
  }

  @Override
  void dispose(Operation finished) {
    if (reused == null) {
      finished.release();
    }
  }
}

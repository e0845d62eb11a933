package mpi;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send, receive or collective whose arguments are fixed, and which can be started many times. */
public final class Prequest extends Request {
  /** A collective's one schedule, which serves every run. */
  private final @Nullable Schedule schedule;

  /** Null once freed. */
  private @Nullable Supplier<Operation> starter;

  private Prequest(Comm comm, Supplier<Operation> starter, @Nullable Schedule schedule) {
    super(comm, null);
    this.starter = starter;
    this.schedule = schedule;
  }

  static Prequest ofTransfers(Comm comm, Supplier<Operation> starter) {
    return new Prequest(comm, starter, null);
  }

  static Prequest ofCollective(Comm comm, Schedule schedule, Supplier<Operation> starter) {
    return new Prequest(comm, starter, schedule);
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

  @Override
  public void free() throws MPIException {
    super.free();
    if (schedule != null && starter != null) {
      comm.run(schedule::release);
    }
    starter = null;
  }

  @Override
  public boolean isNull() {
    return starter == null;
  }

  @Override
  void dispose(Operation finished) {
    if (schedule == null) {
      finished.release();
    }
  }
}

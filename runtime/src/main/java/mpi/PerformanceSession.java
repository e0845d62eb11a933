package mpi;

import dev.rankwire.runtime.collective.Tuning;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Meter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.window.RmaPath;
import dev.rankwire.runtime.window.Window;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import mpi.ToolVariable.Binding;

/**
 * A set of {@link PerformanceHandle}s. Starting, stopping, resetting or writing one never changes
 * what another reads, in this session or any other.
 */
public final class PerformanceSession implements Freeable, AutoCloseable {
  private final Tool tool;
  private final Registry registry;

  /** Its monitor guards it and {@link #freed}. */
  private final Set<PerformanceHandle> handles = new LinkedHashSet<>();

  private boolean freed;

  PerformanceSession(Tool tool) {
    this.tool = tool;
    this.registry = tool.registry();
  }

  /** A handle of a variable that is bound to no object. Unless continuous, it begins stopped. */
  public PerformanceHandle allocHandle(PerformanceVariable variable) throws MPIException {
    Counter counter = counterOf(variable, Binding.NO_OBJECT);
    return add(variable, () -> registry.count(counter));
  }

  /** The same, by the variable's name. */
  public PerformanceHandle allocHandle(String name) throws MPIException {
    return allocHandle(tool.getPerformanceVariable(name));
  }

  /** A handle of one communicator's value. It can still be read once that is freed. */
  public PerformanceHandle allocHandle(PerformanceVariable variable, Comm comm)
      throws MPIException {
    Counter counter = counterOf(variable, Binding.COMMUNICATOR);
    RankState session = Tool.usable(comm).state();
    Communicator members = comm.membership().communicator();
    Tuning tuning = comm.membership().collectives().tuning();
    return add(
        variable,
        switch (counter) {
          case COMM_SENDS -> members::sends;
          case COMM_SENT_BYTES -> members::sentBytes;
          case COMM_COLLECTIVES -> tuning::started;
          case COMM_LAST_ALGORITHM -> tuning::lastAlgorithm;
          case COMM_POSTED_QUEUE -> locked(session, () -> session.messenger.postedOn(members));
          case COMM_UNEXPECTED_QUEUE ->
              locked(session, () -> session.messenger.unexpectedOn(members));
          default -> throw new IllegalStateException("no communicator keeps " + counter);
        });
  }

  /** The same, by the variable's name. */
  public PerformanceHandle allocHandle(String name, Comm comm) throws MPIException {
    return allocHandle(tool.getPerformanceVariable(name), comm);
  }

  /** A handle of one window's value. It can still be read once that is freed. */
  public PerformanceHandle allocHandle(PerformanceVariable variable, Win win) throws MPIException {
    Counter counter = counterOf(variable, Binding.WINDOW);
    if (win == null || win.isNull()) {
      throw Tool.error(ErrorClass.T_INVALID, "the window is null or freed");
    }
    Window window = win.window();
    return add(
        variable,
        switch (counter) {
          case WINDOW_DIRECT_ACCESSES -> () -> window.accesses(RmaPath.DIRECT);
          case WINDOW_DIRECT_BYTES -> () -> window.bytes(RmaPath.DIRECT);
          case WINDOW_RDMA_ACCESSES -> () -> window.accesses(RmaPath.RDMA);
          case WINDOW_RDMA_BYTES -> () -> window.bytes(RmaPath.RDMA);
          case WINDOW_MESSAGE_ACCESSES -> () -> window.accesses(RmaPath.MESSAGES);
          case WINDOW_MESSAGE_BYTES -> () -> window.bytes(RmaPath.MESSAGES);
          default -> throw new IllegalStateException("no window keeps " + counter);
        });
  }

  /** The same, by the variable's name. */
  public PerformanceHandle allocHandle(String name, Win win) throws MPIException {
    return allocHandle(tool.getPerformanceVariable(name), win);
  }

  /** Starts every handle that is not continuous. */
  public void startAll() throws MPIException {
    forAllMeters(Meter::start);
  }

  /** Stops every handle that is not continuous. */
  public void stopAll() throws MPIException {
    forAllMeters(Meter::stop);
  }

  /** Resets every handle that is not read-only. */
  public void resetAll() throws MPIException {
    forAllMeters(Meter::reset);
  }

  /** Frees the session and its handles. */
  @Override
  public void free() throws MPIException {
    checkUsable();
    close();
  }

  /** As {@link #free}, but does nothing if the session or its tool is already gone. */
  @Override
  public void close() {
    synchronized (handles) {
      freed = true;
      handles.forEach(handle -> handle.withMeter(Meter::stop));
      handles.clear();
    }
    tool.forget(this);
  }

  void check(PerformanceHandle handle) {
    synchronized (handles) {
      checkUsable();
      if (!handles.contains(handle)) {
        throw Tool.error(
            ErrorClass.T_INVALID_HANDLE, "the handle of " + handle.getVariable() + " was freed");
      }
    }
  }

  /** Acts on a handle that cannot be freed meanwhile, so that none is left started. */
  void change(PerformanceHandle handle, Runnable action) {
    synchronized (handles) {
      check(handle);
      action.run();
    }
  }

  void remove(PerformanceHandle handle) {
    synchronized (handles) {
      check(handle);
      handle.withMeter(Meter::stop);
      handles.remove(handle);
    }
  }

  private Counter counterOf(PerformanceVariable variable, Binding given) {
    checkUsable();
    if (variable == null) {
      throw Tool.error(ErrorClass.T_INVALID, "the performance variable is null");
    }
    variable.checkBinding(given);
    return variable.counter();
  }

  private PerformanceHandle add(PerformanceVariable variable, LongSupplier source) {
    Meter meter = variable.isContinuous() ? null : Meter.of(registry, variable.counter(), source);
    PerformanceHandle handle = new PerformanceHandle(this, variable, source, meter);
    synchronized (handles) {
      checkUsable();
      handles.add(handle);
    }
    return handle;
  }

  private void forAllMeters(Consumer<Meter> action) {
    synchronized (handles) {
      checkUsable();
      handles.forEach(handle -> handle.withMeter(action));
    }
  }

  private void checkUsable() {
    tool.checkOpen();
    synchronized (handles) {
      if (freed) {
        throw Tool.error(ErrorClass.T_INVALID_SESSION, "the session was freed");
      }
    }
  }

  private static LongSupplier locked(RankState session, LongSupplier source) {
    return () -> {
      session.progress.enter();
      try {
        return source.getAsLong();
      } finally {
        session.progress.exit();
      }
    };
  }
}

package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.registry.Category;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Event;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.ToolSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tool interface, MPI_T: the runtime's settings as control variables, and its counters as
 * performance variables.
 *
 * <pre>
 * try (Tool tool = Tool.open()) {
 *   tool.getControlVariable("eager_limit").allocHandle().write("4KiB");
 *   PerformanceHandle sent = tool.createSession().allocHandle("eager_bytes");
 *   sent.start();
 *   ...
 *   System.out.println(sent.read());
 * }</pre>
 *
 * <p>It works before {@link MPI#Init} and after {@link MPI#Finalize}, and any number may be open.
 * Its errors are always thrown: no error handler sees them. Any thread may use it, but a handle
 * that is bound to a communicator or window follows the level of thread support that Init gave.
 */
public final class Tool implements AutoCloseable {
  /** The tool has been closed. */
  public static final int ERR_NOT_INITIALIZED = ErrorClass.T_NOT_INITIALIZED.code();

  /** A variable of the environment has a value that is not accepted. */
  public static final int ERR_CANNOT_INIT = ErrorClass.T_CANNOT_INIT.code();

  /** A bad value, or a variable bound to the wrong kind of object. */
  public static final int ERR_INVALID = ErrorClass.T_INVALID.code();

  public static final int ERR_INVALID_INDEX = ErrorClass.T_INVALID_INDEX.code();
  public static final int ERR_INVALID_ITEM = ErrorClass.T_INVALID_ITEM.code();
  public static final int ERR_INVALID_NAME = ErrorClass.T_INVALID_NAME.code();
  public static final int ERR_INVALID_HANDLE = ErrorClass.T_INVALID_HANDLE.code();
  public static final int ERR_INVALID_SESSION = ErrorClass.T_INVALID_SESSION.code();

  /** The variable could be written only before Init. */
  public static final int ERR_CVAR_SET_NEVER = ErrorClass.T_CVAR_SET_NEVER.code();

  public static final int ERR_PVAR_NO_STARTSTOP = ErrorClass.T_PVAR_NO_STARTSTOP.code();
  public static final int ERR_PVAR_NO_WRITE = ErrorClass.T_PVAR_NO_WRITE.code();

  private final Registry registry;
  private final List<ControlVariable> controls = new ArrayList<>();
  private final List<PerformanceVariable> counters = new ArrayList<>();
  private final List<ToolEvent> events = new ArrayList<>();
  private final Set<EventHandle> eventHandles = ConcurrentHashMap.newKeySet();
  private final List<ToolCategory> categories = new ArrayList<>();
  private final Set<PerformanceSession> sessions = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Tool(Registry registry) {
    this.registry = registry;
    for (ToolSetting control : ToolSetting.all()) {
      controls.add(new ControlVariable(this, controls.size(), control));
    }
    for (Counter counter : Counter.values()) {
      counters.add(new PerformanceVariable(counters.size(), counter));
    }
    for (Event event : Event.values()) {
      events.add(new ToolEvent(this, events.size(), event));
    }
    for (Category category : Category.values()) {
      categories.add(new ToolCategory(this, categories.size(), category));
    }
  }

  /** Opens the interface. It is not collective. */
  public static Tool open() throws MPIException {
    try {
      return new Tool(MPI.registry());
    } catch (MpiFailure e) {
      throw error(ErrorClass.T_CANNOT_INIT, String.valueOf(e.getMessage()));
    }
  }

  /** All control variables, by index. */
  public List<ControlVariable> getControlVariables() throws MPIException {
    return listed(controls);
  }

  /** The control variable with an index from 0. */
  public ControlVariable getControlVariable(int index) throws MPIException {
    return at(controls, index, "control variable");
  }

  /** The control variable with a name such as {@code eager_limit}. */
  public ControlVariable getControlVariable(String name) throws MPIException {
    return named(controls, ControlVariable::getName, name, "control variable");
  }

  /** All performance variables, by index. */
  public List<PerformanceVariable> getPerformanceVariables() throws MPIException {
    return listed(counters);
  }

  /** The performance variable with an index from 0. */
  public PerformanceVariable getPerformanceVariable(int index) throws MPIException {
    return at(counters, index, "performance variable");
  }

  /** The performance variable with a name such as {@code eager_sends}. No two classes share one. */
  public PerformanceVariable getPerformanceVariable(String name) throws MPIException {
    return named(counters, PerformanceVariable::getName, name, "performance variable");
  }

  /** All kinds of event, by index. */
  public List<ToolEvent> getEvents() throws MPIException {
    return listed(events);
  }

  /** The kind of event with an index from 0. */
  public ToolEvent getEvent(int index) throws MPIException {
    return at(events, index, "kind of event");
  }

  /** The kind of event with a name such as {@code peer_failed}. */
  public ToolEvent getEvent(String name) throws MPIException {
    return named(events, ToolEvent::getName, name, "kind of event");
  }

  /** The nanoseconds of the events' one source, which gives them in order. */
  public long getTimestamp() throws MPIException {
    checkOpen();
    return System.nanoTime();
  }

  /** All categories, by index, those inside others included. */
  public List<ToolCategory> getCategories() throws MPIException {
    return listed(categories);
  }

  /** The category with an index from 0. */
  public ToolCategory getCategory(int index) throws MPIException {
    return at(categories, index, "category");
  }

  /** The category with a name such as {@code messaging}. */
  public ToolCategory getCategory(String name) throws MPIException {
    return named(categories, ToolCategory::getName, name, "category");
  }

  /**
   * A number that grows whenever a variable or category is added. All exist from the start, so it
   * stays the same while a process runs.
   */
  public int getCategoryStamp() throws MPIException {
    checkOpen();
    return controls.size() + counters.size() + categories.size();
  }

  /** A new session, whose handles no other session's can disturb. */
  public synchronized PerformanceSession createSession() throws MPIException {
    checkOpen();
    PerformanceSession session = new PerformanceSession(this);
    sessions.add(session);
    return session;
  }

  /**
   * Frees this tool's sessions and handles. What it wrote stays in force, and other tools stay
   * open. Closing again does nothing.
   */
  @Override
  public synchronized void close() {
    closed = true;
    sessions.forEach(PerformanceSession::close);
    eventHandles.forEach(this::forget);
  }

  Registry registry() {
    return registry;
  }

  void forget(PerformanceSession session) {
    sessions.remove(session);
  }

  synchronized EventHandle listen(ToolEvent type) {
    checkOpen();
    EventHandle handle = new EventHandle(this, type);
    eventHandles.add(handle);
    registry.events().add(handle.listener);
    return handle;
  }

  void forget(EventHandle handle) {
    eventHandles.remove(handle);
    registry.events().remove(handle.listener);
  }

  void checkOpen() {
    if (closed) {
      throw error(ErrorClass.T_NOT_INITIALIZED, "the tool is closed; get another from Tool.open");
    }
  }

  /** What to throw. It goes to no error handler, since this interface's errors are never fatal. */
  static MPIException error(ErrorClass errorClass, String message) {
    return MPIException.of(new MpiFailure(errorClass, message));
  }

  /** Refuses what would otherwise reach an error handler. */
  static Comm usable(@Nullable Comm comm) {
    if (comm == null || !comm.isUsable()) {
      throw error(
          ErrorClass.T_INVALID,
          "the communicator is null, freed or not yet made, or MPI is not running");
    }
    return comm;
  }

  private <T> List<T> listed(List<T> all) {
    checkOpen();
    return List.copyOf(all);
  }

  private <T> T at(List<T> all, int index, String what) {
    checkOpen();
    if (index < 0 || index >= all.size()) {
      throw error(
          ErrorClass.T_INVALID_INDEX,
          "a %s's index is from 0 to %d, not %d".formatted(what, all.size() - 1, index));
    }
    return all.get(index);
  }

  private <T> T named(List<T> all, Function<T, String> nameOf, String name, String what) {
    checkOpen();
    for (T one : all) {
      if (nameOf.apply(one).equals(name)) {
        return one;
      }
    }
    throw error(
        ErrorClass.T_INVALID_NAME,
        "no %s is named \"%s\"; rankwire info lists the names".formatted(what, name));
  }
}

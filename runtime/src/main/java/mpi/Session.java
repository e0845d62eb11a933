package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A use of MPI that needs no {@link MPI#Init}, as a library's does. Any number may be open, before,
 * between and after Init and Finalize.
 *
 * <pre>
 * try (Session session = Session.init(MPI.INFO_NULL, MPI.ERRORS_RETURN)) {
 *   Group all = session.getGroup(Session.WORLD);
 *   Intracomm comm = Intracomm.createFromGroup(all, "org.example.solver", null, MPI.ERRORS_RETURN);
 *   ...
 * }</pre>
 */
public final class Session implements AutoCloseable {
  /** The process set of all the ranks that started together. */
  public static final String WORLD = "mpi://WORLD";

  /** The process set of the calling rank alone. */
  public static final String SELF = "mpi://SELF";

  private static final List<String> PROCESS_SETS = List.of(WORLD, SELF);

  /** The calling rank alone. Its handler calls the session's, and its buffer is the session's. */
  final Intracomm own = new Intracomm();

  /** Weak, because a program need not free its communicators. Guarded by the progress lock. */
  final Set<Comm> communicators = Collections.newSetFromMap(new WeakHashMap<>());

  final int threadLevel;

  private volatile Errhandler errhandler;

  Session(int threadLevel, Errhandler errhandler) {
    this.threadLevel = threadLevel;
    this.errhandler = errhandler;
  }

  /**
   * Opens a session. The first use of MPI in a process waits until every rank of the job has made
   * its own, by this call or by Init. Later calls are local.
   *
   * @param info may have the key {@code thread_level}, with a value like {@code
   *     MPI_THREAD_MULTIPLE}
   * @param errhandler predefined, or from {@link Errhandler#createForSessions}
   */
  public static Session init(@Nullable Info info, Errhandler errhandler) throws MPIException {
    return MPI.lifeCycle().openSession(info, errhandler);
  }

  /**
   * Finalizes the session, once its buffered sends have left. Its communicators become null. It is
   * not collective, and closing again does nothing.
   */
  @Override
  public void close() throws MPIException {
    if (own.isUsable()) {
      own.state().close(this);
    }
  }

  /** True once closed. */
  public boolean isNull() {
    return !own.isUsable();
  }

  /** The hints in force: {@code thread_level} and {@code mpi_memory_alloc_kinds}. */
  public Info getInfo() throws MPIException {
    return call(_ -> Info.inForce(Map.of(ThreadLevels.KEY, ThreadLevels.nameOf(threadLevel))));
  }

  /** The names of the process sets, by index: {@link #WORLD} and {@link #SELF}. */
  public List<String> getPsets() throws MPIException {
    return call(_ -> PROCESS_SETS);
  }

  /** The name of process set {@code n}, counting from 0. */
  public String getNthPset(int n) throws MPIException {
    return call(
        _ -> {
          if (n < 0 || n >= PROCESS_SETS.size()) {
            throw new MpiFailure(
                ErrorClass.ARG, "there is no process set " + n + " among " + PROCESS_SETS.size());
          }
          return PROCESS_SETS.get(n);
        });
  }

  /** An info whose {@code mpi_size} is the size of a process set. */
  public Info getPsetInfo(String name) throws MPIException {
    return call(
        state -> new Info(Map.of("mpi_size", Integer.toString(peersOf(state, name).length))));
  }

  /** The members of a process set, for {@link Intracomm#createFromGroup}. Case is ignored. */
  public Group getGroup(String name) throws MPIException {
    return call(state -> new Group(peersOf(state, name), state.rank().bootstrap().rank(), this));
  }

  /** Sets a predefined handler, or one from {@link Errhandler#createForSessions}. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    Errhandler _ = call(_ -> this.errhandler = Errhandler.checkForSessions(errhandler));
  }

  /** The error handler. */
  public Errhandler getErrhandler() throws MPIException {
    return call(_ -> errhandler);
  }

  /** Calls the error handler with an error code, and returns if the handler returns. */
  public void callErrhandler(int errorCode) throws MPIException {
    usable().callErrhandler(errorCode);
  }

  /** As {@link Comm#attachBuffer(byte[])}, for its communicators that have none of their own. */
  public void attachBuffer(byte[] buffer) throws MPIException {
    usable().attachBuffer(buffer);
  }

  /** The same, with only the buffer's size. */
  public void attachBuffer(long bytes) throws MPIException {
    usable().attachBuffer(bytes);
  }

  /** As {@link Comm#detachBuffer}. */
  public byte @Nullable [] detachBuffer() throws MPIException {
    return usable().detachBuffer();
  }

  /** As {@link Comm#flushBuffer}. */
  public void flushBuffer() throws MPIException {
    usable().flushBuffer();
  }

  /** Starts a {@link #flushBuffer}. */
  public Request iFlushBuffer() throws MPIException {
    return usable().iFlushBuffer();
  }

  void handle(RankState state, MPIException error) {
    errhandler.handle(this, state, error);
  }

  private static int[] peersOf(RankState state, @Nullable String name) {
    if (WORLD.equalsIgnoreCase(name)) {
      return IntStream.range(0, state.rank().bootstrap().size()).toArray();
    } else if (SELF.equalsIgnoreCase(name)) {
      return new int[] {state.rank().bootstrap().rank()};
    }
    throw new MpiFailure(
        ErrorClass.ARG, "no process set is named '" + name + "'; there are " + PROCESS_SETS);
  }

  private <T> T call(Function<RankState, T> body) {
    return usable().call(() -> body.apply(own.state()));
  }

  Intracomm usable() {
    if (!own.isUsable()) {
      throw Errhandler.raise(ErrorClass.SESSION, "the session has been finalized");
    }
    return own;
  }
}

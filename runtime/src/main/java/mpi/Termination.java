package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Lets a program see that it has been asked to terminate, and save a {@link Checkpoint} first.
 *
 * <p>The request is SIGTERM. When any pod of a job is preempted, drained or deleted, every rank
 * gets it, and has the pod's grace period before it is killed. An elastic job whose ranks all watch
 * also gets it when there is room for the job to grow.
 */
public final class Termination {
  /** What a process exits with when SIGTERM ends it, and so what to exit with after saving. */
  public static final int EXIT_STATUS = 143;

  private static volatile @Nullable Termination watched;

  private volatile boolean requested;

  Termination() {}

  /**
   * From now on SIGTERM does not end this process, but is only noted. It replaces any other handler
   * of that signal, and may be called before Init and any number of times.
   */
  public static synchronized Termination watch() throws MPIException {
    if (watched == null) {
      Termination termination = new Termination();
      termination.handleSignal();
      watched = termination;
      tellLauncher(MPI.lifeCycle().joined());
    }
    return watched;
  }

  /** Does nothing unless the rank both watches and has joined the job, in either order. */
  static void tellLauncher(@Nullable RankState joined) {
    if (watched != null && joined != null) {
      joined.rank().bootstrap().reportWatchesTermination();
    }
  }

  /** Whether this rank has had the request. Others may get it a moment sooner or later. */
  public boolean isRequested() {
    return requested;
  }

  /**
   * Whether any rank of an intracommunicator has had the request. It is collective, and all get the
   * same answer, so they can go on to save together.
   */
  public boolean agree(Comm comm) throws MPIException {
    int[] any = {requested ? 1 : 0};
    Comm.intra(comm, "this").allReduce(any, 1, MPI.INT, MPI.MAX);
    return any[0] == 1;
  }

  void request() {
    requested = true;
  }

  /** By reflection, since javac's warning about the JDK's only API for this cannot be silenced. */
  private void handleSignal() {
    InvocationHandler note =
        (_, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
          }
          request();
          return null;
        };
    try {
      Class<?> signals = Class.forName("sun.misc.Signal");
      Class<?>[] handler = {Class.forName("sun.misc.SignalHandler")};
      Object term = signals.getConstructor(String.class).newInstance("TERM");
      Object proxy = Proxy.newProxyInstance(Termination.class.getClassLoader(), handler, note);
      signals.getMethod("handle", signals, handler[0]).invoke(null, term, proxy);
    } catch (ReflectiveOperationException e) {
      throw Errhandler.raise(
          new MpiFailure(
              ErrorClass.UNSUPPORTED_OPERATION,
              "cannot watch for SIGTERM: the JVM needs the module jdk.unsupported, and no -Xrs",
              e));
    }
  }
}

package dev.rankwire.capi;

import dev.rankwire.runtime.error.MpiFailure;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import mpi.Comm;
import mpi.Errhandler;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import org.jspecify.annotations.Nullable;

/** The little that this module needs of the package {@code mpi} beyond its public API. */
final class Internals {
  private Internals() {}

  /**
   * Gives a failure to the error handler of a communicator, window, file or session, to a handler
   * itself, or with null to that for errors of no object.
   */
  static MPIException raise(@Nullable Object owner, MpiFailure failure) {
    try {
      Object target = owner instanceof Session session ? commOf(session) : owner;
      Class<?> type =
          target == null
              ? Errhandler.class
              : target instanceof Comm ? Comm.class : target.getClass();
      Method method = type.getDeclaredMethod(target == null ? "raise" : "fail", MpiFailure.class);
      method.setAccessible(true);
      return (MPIException) method.invoke(target, failure);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof MPIException thrown) {
        return thrown;
      }
      throw new LinkageError("the runtime cannot raise an error on " + owner, e);
    }
  }

  /** A communicator for a call that has none, also in a program that has only sessions. */
  static Comm fallback() {
    try {
      Method method = MPI.class.getDeclaredMethod("fallback");
      method.setAccessible(true);
      return (Comm) method.invoke(null);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof MPIException thrown) {
        throw thrown;
      }
      throw new LinkageError("the runtime has no communicator to fall back on", e);
    }
  }

  /** Does what the JVM's exit does in a Java program that has had a session. */
  static void leaveJob() throws ReflectiveOperationException {
    Method method = MPI.class.getDeclaredMethod("leaveAtExit");
    method.setAccessible(true);
    method.invoke(null);
  }

  /** A session has a communicator of its own, which passes errors on to its handler. */
  private static Object commOf(Session session) throws ReflectiveOperationException {
    Field field = Session.class.getDeclaredField("own");
    field.setAccessible(true);
    return field.get(session);
  }
}

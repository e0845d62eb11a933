package dev.rankwire.mpj;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import mpi.Comm;
import mpi.Datatype;
import mpi.Request;

/**
 * What lies behind the handles of the package {@code mpi}, which is open to this module. MPI has no
 * call that lets a send go on from a copy, so {@link Sends} works one layer lower.
 */
final class Internals {
  private interface Access<T> {
    T get() throws ReflectiveOperationException;
  }

  private static final Constructor<Request> NEW_REQUEST =
      reach(
          () ->
              opened(
                  Request.class.getDeclaredConstructor(
                      Comm.class, dev.rankwire.runtime.messaging.Operation.class)));

  private Internals() {}

  static Messenger messengerOf(Comm comm) {
    return (Messenger) ofRank(comm, "messenger");
  }

  static Progress progressOf(Comm comm) {
    return (Progress) ofRank(comm, "progress");
  }

  static Membership membershipOf(Comm comm) {
    return (Membership) call(comm, "membership");
  }

  static TypeMap mapOf(Datatype type) {
    return (TypeMap)
        reach(
            () ->
                opened(Datatype.class.getDeclaredMethod("committed", Datatype.class))
                    .invoke(null, type));
  }

  static Request requestOf(Comm comm, Send send) {
    return reach(() -> NEW_REQUEST.newInstance(comm, send));
  }

  private static Object ofRank(Comm comm, String field) {
    Object state = call(comm, "state");
    return reach(() -> opened(state.getClass().getDeclaredField(field)).get(state));
  }

  private static Object call(Comm comm, String method) {
    return reach(() -> opened(Comm.class.getDeclaredMethod(method)).invoke(comm));
  }

  private static <T extends AccessibleObject> T opened(T member) {
    member.setAccessible(true);
    return member;
  }

  private static <T> T reach(Access<T> access) {
    try {
      return access.get();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the module mpj does not fit this runtime", e);
    }
  }
}

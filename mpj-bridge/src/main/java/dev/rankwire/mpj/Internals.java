package dev.rankwire.mpj;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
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

  private static final Method STATE = reach(() -> opened(Comm.class.getDeclaredMethod("state")));
  private static final Field MESSENGER = fieldOfState("messenger");
  private static final Field PROGRESS = fieldOfState("progress");

  private Internals() {}

  static Messenger messengerOf(Comm comm) {
    return (Messenger) reach(() -> MESSENGER.get(STATE.invoke(comm)));
  }

  static Progress progressOf(Comm comm) {
    return (Progress) reach(() -> PROGRESS.get(STATE.invoke(comm)));
  }

  static Membership membershipOf(Comm comm) {
    return (Membership)
        reach(() -> opened(Comm.class.getDeclaredMethod("membership")).invoke(comm));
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

  private static Field fieldOfState(String name) {
    return reach(() -> opened(STATE.getReturnType().getDeclaredField(name)));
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

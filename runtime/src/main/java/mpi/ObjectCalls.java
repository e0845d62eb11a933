package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.object.ObjectBroadcast;
import dev.rankwire.runtime.object.ObjectCall;
import dev.rankwire.runtime.object.ObjectExchange;
import dev.rankwire.runtime.object.ObjectReduction;
import dev.rankwire.runtime.object.Root;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of one collective on objects, and runs it under the error handler. */
final class ObjectCalls {
  private final Comm comm;
  private final ObjectCall call;

  ObjectCalls(Comm comm) {
    this.comm = comm;
    Membership members = comm.membership();
    RankState state = comm.state();
    call =
        new ObjectCall(
            state.rank(),
            members,
            collective -> {
              state.progress.enter();
              try {
                state.complete(collective.get().start());
              } finally {
                state.progress.exit();
              }
            });
  }

  /** The type is the program's word. If it is wrong, the program's own cast fails. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
  static <T extends @Nullable Object> T typed(@Nullable Object value) {
    return (T) value;
  }

  /** As {@link Comm#call}, for a body that takes the lock only where it needs it. */
  static <T extends @Nullable Object> T unlocked(Comm comm, Supplier<T> body) {
    try {
      return body.get();
    } catch (MpiFailure e) {
      throw comm.fail(e);
    }
  }

  @Nullable Object bcast(@Nullable Object value, int root) {
    return run(() -> new ObjectBroadcast(call, rootOf(root)).run(value));
  }

  @Nullable Object gather(@Nullable Object value, int root) {
    return run(() -> new ObjectExchange(call).gather(value, rootOf(root)));
  }

  @Nullable Object scatter(@Nullable List<? extends @Nullable Object> values, int root) {
    return run(() -> new ObjectExchange(call).scatter(values, rootOf(root)));
  }

  @Nullable Object allGather(@Nullable Object value) {
    return run(() -> new ObjectExchange(call).allgather(value));
  }

  @Nullable Object allToAll(@Nullable List<? extends @Nullable Object> values) {
    return run(() -> new ObjectExchange(call).alltoall(values));
  }

  @Nullable Object reduce(@Nullable Object value, BinaryOperator<?> function, int root) {
    return run(() -> reduction(function).reduce(value, rootOf(root)));
  }

  @Nullable Object allReduce(@Nullable Object value, BinaryOperator<?> function) {
    return run(() -> reduction(function).allreduce(value));
  }

  @Nullable Object scan(@Nullable Object value, BinaryOperator<?> function) {
    return run(() -> reduction(function).scan(value));
  }

  private @Nullable Object run(Supplier<@Nullable Object> body) {
    return unlocked(comm, body);
  }

  private ObjectReduction reduction(@Nullable BinaryOperator<?> function) {
    if (function == null) {
      throw new MpiFailure(ErrorClass.OP, "the function is null");
    }
    return new ObjectReduction(call, typed(function));
  }

  private Root rootOf(int root) {
    return new Root(root, comm.collectives().isRoot(root));
  }
}

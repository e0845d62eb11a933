package dev.rankwire.runtime.object;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.serialization.PackedObject;
import dev.rankwire.runtime.serialization.Serializer;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a group's objects to its rank 0 up a binomial tree, in rank order, and moves the result
 * from there. The function only ever gets copies, so it may change them.
 */
public final class ObjectReduction {
  /** No schedule has this tag. A rank takes one message from each child, so calls cannot mix. */
  private static final int TAG = Integer.MAX_VALUE;

  private final ObjectCall call;
  private final BinaryOperator<@Nullable Object> function;
  private final Communicator group;

  public ObjectReduction(ObjectCall call, BinaryOperator<@Nullable Object> function) {
    this.call = call;
    this.function = function;
    group = call.members.ownGroup().collective();
  }

  /** Null except at the root. */
  public @Nullable Object reduce(@Nullable Object value, Root root) {
    Object result = root.hasBlock() ? reduceToFirst(value) : null;
    if (root.argument() == 0 && !call.members.isInter()) {
      call.outcome.agree();
      return result;
    }
    List<@Nullable Object> all = new ObjectExchange(call).gather(result, root);
    return all.isEmpty() ? null : all.getFirst();
  }

  public @Nullable Object allreduce(@Nullable Object value) {
    Object result = reduceToFirst(value);
    return call.members.isInter()
        ? new ObjectExchange(call).allgather(result).getFirst()
        : new ObjectBroadcast(call, new Root(0, call.rank == 0)).run(result);
  }

  /** By recursive doubling. */
  public @Nullable Object scan(@Nullable Object value) {
    Object result = copyOf(value);
    for (int distance = 1; distance < group.size(); distance <<= 1) {
      // The highest rank only receives, so no chain of sends can wait for itself.
      if (call.rank + distance < group.size()) {
        send(result, call.rank + distance);
      }
      if (call.rank >= distance) {
        result = combine(receive(call.rank - distance), result);
      }
    }
    call.outcome.agree();
    return result;
  }

  private @Nullable Object reduceToFirst(@Nullable Object value) {
    boolean isLeaf = call.rank % 2 == 1 || (call.rank > 0 && call.rank == group.size() - 1);
    Object result = isLeaf ? value : copyOf(value);
    for (int distance = 1; distance < group.size(); distance <<= 1) {
      if ((call.rank & distance) != 0) {
        send(result, call.rank - distance);
        return null;
      } else if (call.rank + distance < group.size()) {
        result = combine(result, receive(call.rank + distance));
      }
    }
    return result;
  }

  private @Nullable Object copyOf(@Nullable Object value) {
    return call.outcome.attempt(() -> call.serializer.read(call.serializer.toBytes(value)));
  }

  private @Nullable Object combine(@Nullable Object lower, @Nullable Object higher) {
    return call.outcome.attempt(
        () -> {
          try {
            return function.apply(lower, higher);
          } catch (Throwable e) {
            throw new MpiFailure(
                ErrorClass.OP,
                "on rank %d, the function that reduces a %s and a %s threw %s"
                    .formatted(call.rank, Serializer.nameOf(lower), Serializer.nameOf(higher), e),
                e);
          }
        });
  }

  /** A rank that has failed sends its failure, since its peer waits for one message. */
  private void send(@Nullable Object value, int peer) {
    PackedObject packed = call.outcome.attempt(() -> call.serializer.write(value));
    Region data =
        (packed != null ? packed : PackedObject.of(Objects.requireNonNull(call.outcome.failure())))
            .region();
    MpiFailure failure = await(messenger -> messenger.send(data, group, peer, TAG));
    if (failure != null) {
      call.outcome.fail(failure);
    }
  }

  private @Nullable Object receive(int peer) {
    ObjectReceiver receiver = new ObjectReceiver(call.serializer);
    MpiFailure failure = await(messenger -> messenger.receiveAnySize(receiver, group, peer, TAG));
    if (failure != null) {
      call.outcome.fail(receiver.explain(failure));
    }
    return call.outcome.attempt(receiver::read);
  }

  private @Nullable MpiFailure await(Function<Messenger, Operation> start) {
    Progress progress = call.process.progress();
    progress.enter();
    try {
      Operation transfer = start.apply(call.process.messenger());
      progress.await(transfer);
      MpiFailure failure = transfer.failure();
      transfer.release();
      return failure;
    } finally {
      progress.exit();
    }
  }
}

package dev.rankwire.runtime.object;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gather, scatter, allgather and all-to-all. Each moves the sizes with that collective, agrees that
 * all can be sent and received, moves the bytes with its v form, and agrees that all were read.
 */
public final class ObjectExchange {
  private final ObjectCall call;
  private Region[] sent = {};
  private long[] sentSizes = {};
  private long[] receivedSizes = {};
  private byte[][] received = {};

  public ObjectExchange(ObjectCall call) {
    this.call = call;
  }

  /** Empty except at the root. */
  public List<@Nullable Object> gather(@Nullable Object value, Root root) {
    prepare(Collections.singletonList(value), root.hasBlock() ? 1 : 0, root.isMe() ? call.size : 0);
    call.step(all -> all.gather(viewOf(sentSizes), viewOf(receivedSizes), root.argument()));
    Region[] targets = allocate();
    call.step(all -> all.gatherv(firstOf(sent), root.isMe() ? targets : null, root.argument()));
    return read();
  }

  /** Null in the root's group of an intercommunicator. */
  public @Nullable Object scatter(@Nullable List<? extends @Nullable Object> values, Root root) {
    prepare(values, root.isMe() ? call.size : 0, root.hasBlock() ? 1 : 0);
    call.step(all -> all.scatter(viewOf(sentSizes), viewOf(receivedSizes), root.argument()));
    Region[] targets = allocate();
    call.step(all -> all.scatterv(root.isMe() ? sent : null, firstOf(targets), root.argument()));
    List<@Nullable Object> mine = read();
    return mine.isEmpty() ? null : mine.getFirst();
  }

  public List<@Nullable Object> allgather(@Nullable Object value) {
    prepare(Collections.singletonList(value), 1, call.size);
    call.step(all -> all.allgather(Region.of(sentSizes), Region.of(receivedSizes)));
    Region[] targets = allocate();
    call.step(all -> all.allgatherv(sent[0], targets));
    return read();
  }

  public List<@Nullable Object> alltoall(@Nullable List<? extends @Nullable Object> values) {
    prepare(values, call.size, call.size);
    call.step(all -> all.alltoall(Region.of(sentSizes), Region.of(receivedSizes)));
    Region[] targets = allocate();
    call.step(all -> all.alltoallv(sent, targets));
    return read();
  }

  private void prepare(@Nullable List<? extends @Nullable Object> values, int sends, int receives) {
    sent = new Region[sends];
    sentSizes = new long[sends];
    receivedSizes = new long[receives];
    if (sends == 0) {
      return;
    } else if (values == null || values.size() != sends) {
      call.outcome.fail(
          new MpiFailure(
              ErrorClass.COUNT,
              "rank %d must give a list of %d objects, one for each rank, but gave %s"
                  .formatted(call.rank, sends, values == null ? "null" : values.size())));
      return;
    }
    int next = 0;
    for (Object value : values) {
      Region message = call.outcome.attempt(() -> call.serializer.write(value).region());
      if (message != null) {
        sent[next] = message;
        sentSizes[next++] = message.size();
      }
    }
  }

  private Region[] allocate() {
    byte[][] buffers =
        call.outcome.attempt(
            () ->
                Arrays.stream(receivedSizes)
                    .mapToObj(call.serializer::allocate)
                    .toArray(byte[][]::new));
    call.outcome.agree();
    received = Objects.requireNonNull(buffers);
    return Arrays.stream(received).map(Region::of).toArray(Region[]::new);
  }

  private List<@Nullable Object> read() {
    List<@Nullable Object> values = new ArrayList<>(received.length);
    for (byte[] message : received) {
      values.add(call.outcome.attempt(() -> call.serializer.read(message)));
    }
    call.outcome.agree();
    return values;
  }

  private static @Nullable Region viewOf(long[] sizes) {
    return sizes.length == 0 ? null : Region.of(sizes);
  }

  private static @Nullable Region firstOf(Region[] regions) {
    return regions.length == 0 ? null : regions[0];
  }
}

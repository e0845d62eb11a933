package dev.rankwire.runtime.object;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.serialization.PackedObject;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A first broadcast of fixed size carries a short object, or else the sizes of a long one. Of that,
 * the head comes next. It tells the ranks what arrays there are, so that the last broadcast can go
 * straight from the root's arrays into theirs.
 */
public final class ObjectBroadcast {
  private static final int SHORT_BYTES = 1008;

  /**
   * Behind a short object: the size of the whole, which is 0 if the root failed, and of the head.
   */
  private static final int FIRST_BYTES = SHORT_BYTES + 2 * Long.BYTES;

  private final ObjectCall call;
  private final Root root;
  private final boolean receives;

  public ObjectBroadcast(ObjectCall call, Root root) {
    this.call = call;
    this.root = root;
    receives = !root.isMe() && root.hasBlock();
  }

  /** A rank that receives nothing gets its own value back. */
  public @Nullable Object run(@Nullable Object value) {
    PackedObject sent =
        root.isMe() ? call.outcome.attempt(() -> call.serializer.write(value)) : null;
    byte[] first = firstOf(sent);
    broadcast(Region.of(first));
    long size = ByteBuffer.wrap(first).getLong(SHORT_BYTES);
    long headSize = ByteBuffer.wrap(first).getLong(SHORT_BYTES + Long.BYTES);
    Object received = null;
    // The rest of the root's group in an intercommunicator learns no size, and takes every step.
    if (size > SHORT_BYTES || call.members.isInter()) {
      received = moveLong(sent, size, headSize);
    } else if (receives && size > 0) {
      received = call.outcome.attempt(() -> call.serializer.read(first, size));
    }
    call.outcome.agree();
    return receives ? received : value;
  }

  private static byte[] firstOf(@Nullable PackedObject sent) {
    if (sent == null) {
      return new byte[FIRST_BYTES];
    }
    byte[] first =
        sent.size() <= SHORT_BYTES
            ? Arrays.copyOf(sent.toBytes(), FIRST_BYTES)
            : new byte[FIRST_BYTES];
    ByteBuffer.wrap(first).position(SHORT_BYTES).putLong(sent.size()).putLong(sent.headSize());
    return first;
  }

  private @Nullable Object moveLong(@Nullable PackedObject sent, long size, long headSize) {
    if (!receives) {
      call.outcome.agree();
      broadcast(sent == null ? new Region() : sent.headRegion());
      call.outcome.agree();
      broadcast(sent == null ? new Region() : sent.arraysRegion());
      return null;
    }
    byte[] allocated =
        call.outcome.attempt(
            () -> {
              call.serializer.checkSize(size);
              return call.serializer.allocate(headSize);
            });
    call.outcome.agree();
    byte[] head = Objects.requireNonNull(allocated);
    broadcast(Region.of(head));
    PackedObject parsed = call.outcome.attempt(() -> call.serializer.readHead(head, size));
    call.outcome.agree();
    PackedObject packed = Objects.requireNonNull(parsed);
    broadcast(packed.arraysRegion());
    return call.outcome.attempt(() -> call.serializer.read(packed));
  }

  private void broadcast(Region data) {
    call.run(all -> all.broadcast(receives || root.isMe() ? data : null, root.argument()));
  }
}

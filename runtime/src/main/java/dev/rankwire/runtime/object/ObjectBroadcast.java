package dev.rankwire.runtime.object;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.serialization.PackedObject;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A first broadcast of fixed size carries an object's sizes, and all of it that is short: the whole
 * object, or its head. A long head comes next. The head tells the ranks what arrays there are, so
 * that the last broadcast can go straight from the root's arrays into theirs.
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
      boolean headCame = headSize <= SHORT_BYTES && !call.members.isInter();
      received = moveArrays(sent, headCame ? first : moveHead(sent, size, headSize), size);
    } else if (receives && size > 0) {
      received = call.outcome.attempt(() -> call.serializer.read(first, size));
    }
    call.outcome.agree();
    return receives ? received : value;
  }

  private static byte[] firstOf(@Nullable PackedObject sent) {
    byte[] first = new byte[FIRST_BYTES];
    if (sent != null) {
      Region part = sent.size() <= SHORT_BYTES ? Region.of(sent.toBytes()) : sent.headRegion();
      part.copyTo(0, Region.of(first), 0, Math.min(part.size(), SHORT_BYTES));
      ByteBuffer.wrap(first).position(SHORT_BYTES).putLong(sent.size()).putLong(sent.headSize());
    }
    return first;
  }

  private byte[] moveHead(@Nullable PackedObject sent, long size, long headSize) {
    byte[] allocated =
        call.outcome.attempt(() -> receives ? allocateHead(size, headSize) : new byte[0]);
    call.outcome.agree();
    byte[] head = Objects.requireNonNull(allocated);
    broadcast(sent != null ? sent.headRegion() : Region.of(head));
    return head;
  }

  private byte[] allocateHead(long size, long headSize) {
    call.serializer.checkSize(size);
    return call.serializer.allocate(headSize);
  }

  private @Nullable Object moveArrays(@Nullable PackedObject sent, byte[] head, long size) {
    PackedObject packed =
        receives ? call.outcome.attempt(() -> call.serializer.readHead(head, size)) : sent;
    call.outcome.agree();
    broadcast(packed == null ? new Region() : packed.arraysRegion());
    return receives && packed != null
        ? call.outcome.attempt(() -> call.serializer.read(packed))
        : null;
  }

  private void broadcast(Region data) {
    call.step(
        all -> all.broadcast(data, root.argument()),
        all -> all.broadcast(receives || root.isMe() ? data : null, root.argument()));
  }
}

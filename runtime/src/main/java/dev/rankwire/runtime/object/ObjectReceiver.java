package dev.rankwire.runtime.object;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Gives one receive a buffer of its message's size. A message that is refused gets none, so the
 * receive ends at once, none of a long message moves, and its sender does not wait.
 */
public final class ObjectReceiver implements Receive.Allocator {
  private static final byte[] NOTHING = {};

  private final Serializer serializer;
  private byte[] message = NOTHING;
  private @Nullable MpiFailure refusal;

  public ObjectReceiver(Serializer serializer) {
    this.serializer = serializer;
  }

  @Override
  public void allocate(Region buffer, long size) {
    try {
      message = serializer.allocate(size);
      buffer.wrap(message);
    } catch (MpiFailure e) {
      refusal = e;
    }
  }

  /** What to report for a receive that has failed. */
  public MpiFailure explain(MpiFailure failure) {
    return refusal != null ? refusal : failure;
  }

  /** Reads the object, once the receive has succeeded, and lets go of its bytes. */
  public @Nullable Object read() {
    byte[] bytes = message;
    message = NOTHING;
    return serializer.read(bytes);
  }
}

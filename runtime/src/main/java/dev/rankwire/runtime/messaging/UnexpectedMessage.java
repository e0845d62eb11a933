package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.matching.MatchBits;
import dev.rankwire.runtime.messaging.matching.MatchEntry;
import org.jspecify.annotations.Nullable;

/** An eager message or an RTS that came before any receive for it. */
public final class UnexpectedMessage {
  static final int EAGER = -1;

  final MatchEntry<UnexpectedMessage> entry = new MatchEntry<>(this);

  int peer;

  long size;
  int digest;

  ValueOrder valueOrder = ValueOrder.NATIVE;

  /** The sender's id for a rendezvous, or {@link #EAGER}. */
  int sendId;

  /** The descriptor of the sender's buffer, if its RTS had one. */
  byte[] descriptor = Rendezvous.NO_DESCRIPTOR;

  /** An eager message's bytes. */
  @Nullable Block payload;

  UnexpectedMessage() {}

  void keepDescriptor(byte[] reused) {
    if (descriptor.length == reused.length) {
      System.arraycopy(reused, 0, descriptor, 0, reused.length);
    } else {
      descriptor = reused.length == 0 ? Rendezvous.NO_DESCRIPTOR : reused.clone();
    }
  }

  public int source() {
    return MatchBits.source(entry.matchBits());
  }

  public int tag() {
    return MatchBits.tag(entry.matchBits());
  }

  /** What the sender gave as its digest. */
  public int digest() {
    return digest;
  }

  /** The length of the message in bytes. */
  public long size() {
    return size;
  }
}

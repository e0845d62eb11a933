package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.matching.MatchTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message, or only its envelope, that came before any receive for it. */
public final class UnexpectedMessage {
  public static final int EAGER = -1;

  /** One for each pattern. */
  public final List<MatchTable.Entry<UnexpectedMessage>> entries =
      List.of(
          new MatchTable.Entry<>(this),
          new MatchTable.Entry<>(this),
          new MatchTable.Entry<>(this),
          new MatchTable.Entry<>(this));

  public int peer;
  public int context;
  public long label;
  public long size;
  public int digest;
  public long order;
  public ValueOrder valueOrder = ValueOrder.NATIVE;

  /** The sender's id for a rendezvous, or {@link #EAGER}. */
  public int sendId;

  /** The sender's offer, for a rendezvous. */
  public byte[] offer = Rendezvous.NO_DESCRIPTOR;

  /** An eager message's bytes. */
  public @Nullable Block payload;

  public UnexpectedMessage() {}

  public void keepOffer(byte[] borrowed) {
    if (offer.length == borrowed.length) {
      System.arraycopy(borrowed, 0, offer, 0, borrowed.length);
    } else {
      offer = borrowed.length == 0 ? Rendezvous.NO_DESCRIPTOR : borrowed.clone();
    }
  }

  public int source() {
    return Frames.source(label);
  }

  public int tag() {
    return Frames.tag(label);
  }

  /** The length of the message in bytes. */
  public long size() {
    return size;
  }
}

package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.ValueOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message, or only its envelope, that came before any receive for it. */
public final class Arrival {
  static final int EAGER = -1;

  /** One for each pattern. */
  final List<MatchTable.Entry<Arrival>> entries =
      List.of(
          new MatchTable.Entry<>(this),
          new MatchTable.Entry<>(this),
          new MatchTable.Entry<>(this),
          new MatchTable.Entry<>(this));

  int peer;
  int context;
  long label;
  long size;
  int digest;
  long order;
  ValueOrder valueOrder = ValueOrder.NATIVE;

  /** The sender's id for a rendezvous, or {@link #EAGER}. */
  int sendId;

  /** The sender's offer, for a rendezvous. */
  byte[] offer = Rendezvous.NO_DESCRIPTOR;

  /** An eager message's bytes. */
  @Nullable Block payload;

  Arrival() {}

  void keepOffer(byte[] borrowed) {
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

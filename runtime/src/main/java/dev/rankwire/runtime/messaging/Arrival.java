package dev.rankwire.runtime.messaging;

import java.util.List;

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
  long order;

  /** The sender's id for a rendezvous, or {@link #EAGER}. */
  int sendId;

  /** The sender's offer, for a rendezvous. */
  byte[] offer = Rendezvous.NO_DESCRIPTOR;

  /** The address of an eager message's bytes. */
  long payload;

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

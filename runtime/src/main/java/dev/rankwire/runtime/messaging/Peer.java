package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.Link;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What this rank keeps about one other, from the first message in either direction. */
final class Peer {
  /** A frame with no message data, such as a CTS, that waits for room on the link. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record ControlFrame(long word0, long word1, long word2, byte[] payload) {}

  final int number;
  final Link link;
  final TransportCounters traffic;

  /**
   * A tool may change it at any moment, on this rank alone. That is safe because the receiver
   * assumes nothing about it: its room is guarded by the link's own limit and by credit.
   */
  int eagerLimit;

  /** Sends whose turn has not come, in the program's order. */
  final ArrayDeque<Send> queued = new ArrayDeque<>(2);

  /** At most a few for each transfer in progress. */
  final ArrayDeque<ControlFrame> controls = new ArrayDeque<>(2);

  /** Matched sends that move in frames. */
  final ArrayDeque<Send> streaming = new ArrayDeque<>(2);

  /** Transfers that are done once the link is flushed. */
  final ArrayDeque<Transfer> flushing = new ArrayDeque<>(2);

  /** Bytes that may still be sent ahead of their receives. */
  long credit;

  /** Bytes of the peer's credit that are free again, and not yet returned. */
  long creditToReturn;

  /** The credit of either end when none is in use. */
  private long creditWindow;

  /** Whether {@link SendProtocol} visits this peer on each poll. */
  boolean backlogged;

  @Nullable MpiFailure failure;

  Peer(int number, Link link, long eagerLimit, long credit) {
    this.number = number;
    this.link = link;
    this.traffic = link.traffic();
    this.credit = credit;
    this.creditWindow = credit;
    limitEager(eagerLimit);
  }

  /** How much credit is freed before it is returned. */
  long creditBatch() {
    return creditWindow >> 2;
  }

  /** Both ends use the smaller of their windows. */
  void narrowCreditWindow(long bytes) {
    long excess = Math.max(0, creditWindow - bytes);
    creditWindow -= excess;
    credit -= excess;
  }

  void limitEager(long bytes) {
    eagerLimit = (int) Math.min(bytes, link.eagerLimit());
  }

  boolean hasBacklog() {
    return !(queued.isEmpty() && controls.isEmpty() && streaming.isEmpty() && flushing.isEmpty());
  }
}

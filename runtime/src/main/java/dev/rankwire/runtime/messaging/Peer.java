package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.Link;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What this rank keeps about one other, from the first message in either direction. */
public final class Peer {
  /** A frame that steers a transfer, waiting for room on the link. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Control(long word0, long word1, long word2, byte[] payload) {}

  public final int number;
  public final Link link;
  public final TransportCounters traffic;

  /** Whether {@link Network#take} finds its frames. */
  public final boolean inPod;

  /**
   * A tool may change it at any moment, on this rank alone. That is safe because the receiver
   * assumes nothing about it: its room is guarded by the link's own limit and by credit.
   */
  public int eagerLimit;

  /** Sends whose turn has not come, in the program's order. */
  public final ArrayDeque<Send> queued = new ArrayDeque<>(2);

  /** At most a few for each transfer in progress. */
  public final ArrayDeque<Control> controls = new ArrayDeque<>(2);

  /** Matched sends that move in frames. */
  public final ArrayDeque<Send> streaming = new ArrayDeque<>(2);

  /** Transfers that are done once the link is flushed. */
  public final ArrayDeque<Transfer> flushing = new ArrayDeque<>(2);

  /** Bytes that may still be sent ahead of their receives. */
  public long credit;

  /** Bytes of the peer's credit that are free again, and not yet returned. */
  public long owed;

  /** The credit of either end when none is in use. */
  private long creditWindow;

  /** Whether the outbox visits this peer on each poll. */
  public boolean backlogged;

  public @Nullable MpiFailure failure;

  Peer(int number, boolean guest, Link link, long eagerLimit, long credit) {
    this.number = number;
    this.link = link;
    this.traffic = link.traffic();
    this.inPod = traffic == TransportCounters.SHM && !guest;
    this.credit = credit;
    this.creditWindow = credit;
    limitEager(eagerLimit);
  }

  /** How much may be owed before it is returned. */
  public long creditBatch() {
    return creditWindow >> 2;
  }

  /** Both ends count with the smaller of their windows. */
  public void narrowCreditWindow(long bytes) {
    long excess = Math.max(0, creditWindow - bytes);
    creditWindow -= excess;
    credit -= excess;
  }

  void limitEager(long bytes) {
    eagerLimit = (int) Math.min(bytes, link.eagerLimit());
  }

  public boolean hasBacklog() {
    return !(queued.isEmpty() && controls.isEmpty() && streaming.isEmpty() && flushing.isEmpty());
  }
}

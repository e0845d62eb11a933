package dev.rankwire.runtime.messaging;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Who a message can go to, and the context that keeps it apart from other communicators' messages.
 * Each member chooses the context in which it receives ({@link Messenger#newContext}), so making a
 * communicator needs no agreement, only an exchange.
 *
 * <p>Sources and destinations are indexes of members. In an intercommunicator the members are the
 * remote group, {@link #rank} is this process's index in the local one, and {@link #local} is an
 * intracommunicator over that.
 */
public final class Communicator {
  private final int rank;
  private final int context;
  private final int[] peers;
  private final int[] contexts;
  private final int[] pods;
  private final int contextOffset;
  private final @Nullable Communicator local;
  private final Communicator collective;

  /** For {@link PeerFailures}: the peers whose failure the program has acknowledged here. */
  @Nullable BitSet acknowledged;

  /** For {@link PeerFailures}: the count of deaths at the last check that found no stall. */
  int deathsChecked;

  /** Whether its wildcard receives are the runtime's own, which a message-queue dump leaves out. */
  boolean internal;

  private @Nullable Object attachment;
  private long sends;
  private long sentBytes;

  /**
   * The arrays, indexed by member, are kept and must not change.
   *
   * @param context the context that this process chose
   * @param peers each member's number as a peer, which is valid only in this process
   * @param contexts the context that each member chose
   * @param pods each member's pod, from {@link Messenger#podsOf}
   * @param local null for an intracommunicator
   */
  public Communicator(
      int rank,
      int context,
      int[] peers,
      int[] contexts,
      int[] pods,
      @Nullable Communicator local) {
    this(rank, context, peers, contexts, pods, local, 0);
  }

  @SuppressWarnings("this-escape")
  private Communicator(
      int rank,
      int context,
      int[] peers,
      int[] contexts,
      int[] pods,
      @Nullable Communicator local,
      int contextOffset) {
    this.rank = rank;
    this.context = context + contextOffset;
    this.peers = peers;
    this.contexts = contexts;
    this.pods = pods;
    this.local = local;
    this.contextOffset = contextOffset;
    this.collective =
        contextOffset == 0
            ? new Communicator(rank, context, peers, contexts, pods, local, 1)
            : this;
  }

  public int rank() {
    return rank;
  }

  /** The number of members: the remote size, in an intercommunicator. */
  public int size() {
    return peers.length;
  }

  public int peerOf(int member) {
    return peers[member];
  }

  /** A number that is equal for members that share a pod. */
  public int podOf(int member) {
    return pods[member];
  }

  /** The local group of an intercommunicator, or null in an intracommunicator. */
  public @Nullable Communicator local() {
    return local;
  }

  /** The same members in a context of their own, which the program's receives cannot match. */
  public Communicator collective() {
    return collective;
  }

  /** What the collectives keep for this communicator. */
  public @Nullable Object attachment() {
    return attachment;
  }

  public void markInternal() {
    internal = true;
  }

  public void attach(Object state) {
    attachment = state;
  }

  public long sends() {
    return sends;
  }

  public long sentBytes() {
    return sentBytes;
  }

  void countSend(long bytes) {
    sends++;
    sentBytes += bytes;
  }

  /** The context in which this rank receives. */
  public int context() {
    return context;
  }

  public int contextOf(int member) {
    return contexts[member] + contextOffset;
  }
}

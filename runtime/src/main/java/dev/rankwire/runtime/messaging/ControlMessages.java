package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.transport.BulkTransfer;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rare words between ranks that no receive waits for. They travel as control frames, so they need
 * no credit, pass a revoked context, and cost nothing while none is sent.
 */
public final class ControlMessages {
  /** Hears each notice, from inside a poll. It may send notices. */
  public interface Listener {
    void onMessage(int peer, int context, byte[] bytes);
  }

  /** Enough to shrink a communicator of three million ranks. */
  private static final int MAX_BYTES = 64 << 20;

  private record Undelivered(int peer, int context, ByteArrayOutputStream bytes) {}

  private final Peers peers;
  private final SendProtocol outbox;
  private final Map<Integer, ByteArrayOutputStream> partlyArrived = new HashMap<>();

  /** What a progress thread has taken in before the rank's start was over. */
  private final List<Undelivered> undelivered = new ArrayList<>();

  private final BitSet remoteReceivers = new BitSet();
  private @Nullable Listener listener;

  public ControlMessages(Peers peers, SendProtocol outbox) {
    this.peers = peers;
    this.outbox = outbox;
  }

  public void listen(Listener only) {
    listener = only;
    undelivered.forEach(
        each -> only.onMessage(each.peer(), each.context(), each.bytes().toByteArray()));
    undelivered.clear();
  }

  /** Sends at least one byte, after all earlier notices. To a failed peer it sends nothing. */
  public void send(int peer, int context, byte[] bytes) {
    remoteReceivers.set(peer, peers.isRemote(peer));
    for (int from = 0; from < bytes.length; from += BulkTransfer.MAX_DESCRIPTOR_BYTES) {
      int to = Math.min(bytes.length, from + BulkTransfer.MAX_DESCRIPTOR_BYTES);
      byte[] piece = Arrays.copyOfRange(bytes, from, to);
      outbox.control(peers.get(peer), Frames.CONTROL_MESSAGE, 0, context, bytes.length, piece);
    }
  }

  /** Whether nothing that was sent to a peer depends on further polls by this rank. */
  public boolean isFlushed(int number) {
    Peer peer = peers.get(number);
    return peer.failure != null || SendProtocol.isFlushed(peer);
  }

  /** Whether every process of another group that was sent a notice {@link #isFlushed}. */
  public boolean areRemoteGroupsFlushed() {
    return remoteReceivers.stream().allMatch(this::isFlushed);
  }

  /** Returns false for a frame that no correct peer sends. */
  boolean onFragment(Peer peer, int context, long size, byte[] piece) {
    ByteArrayOutputStream bytes =
        partlyArrived.computeIfAbsent(peer.number, _ -> new ByteArrayOutputStream());
    if (piece.length == 0 || size > MAX_BYTES || bytes.size() + piece.length > size) {
      return false;
    }
    bytes.writeBytes(piece);
    if (bytes.size() == size) {
      partlyArrived.remove(peer.number);
      if (listener == null) {
        undelivered.add(new Undelivered(peer.number, context, bytes));
      } else {
        listener.onMessage(peer.number, context, bytes.toByteArray());
      }
    }
    return true;
  }
}

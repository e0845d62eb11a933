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
 * Messages between the runtimes of two ranks that match no receive, such as those of revoke and
 * agree. They travel as control frames, so they need no credit, pass a revoked context, and cost
 * nothing while none is sent.
 */
public final class ControlMessages {
  /** Gets each control message, from inside a poll. It may send others. */
  public interface Listener {
    void onMessage(int peer, int context, byte[] bytes);
  }

  /** Enough to shrink a communicator of three million ranks. */
  private static final int MAX_BYTES = 64 << 20;

  private record Undelivered(int peer, int context, ByteArrayOutputStream bytes) {}

  private final Peers peers;
  private final SendProtocol sendProtocol;
  private final Map<Integer, ByteArrayOutputStream> incomplete = new HashMap<>();

  /** What the progress thread received before there was a listener. */
  private final List<Undelivered> undelivered = new ArrayList<>();

  private final BitSet remoteReceivers = new BitSet();
  private @Nullable Listener listener;

  ControlMessages(Peers peers, SendProtocol sendProtocol) {
    this.peers = peers;
    this.sendProtocol = sendProtocol;
  }

  public void listen(Listener newListener) {
    listener = newListener;
    undelivered.forEach(
        each -> newListener.onMessage(each.peer(), each.context(), each.bytes().toByteArray()));
    undelivered.clear();
  }

  /**
   * Sends at least one byte, after all earlier control messages. To a failed peer it sends nothing.
   */
  public void send(int peer, int context, byte[] bytes) {
    remoteReceivers.set(peer, peers.isRemote(peer));
    for (int from = 0; from < bytes.length; from += BulkTransfer.MAX_DESCRIPTOR_BYTES) {
      int to = Math.min(bytes.length, from + BulkTransfer.MAX_DESCRIPTOR_BYTES);
      byte[] fragment = Arrays.copyOfRange(bytes, from, to);
      sendProtocol.control(
          peers.get(peer), Frames.CONTROL_MESSAGE, 0, context, bytes.length, fragment);
    }
  }

  /** Whether nothing that was sent to a peer depends on further polls by this rank. */
  public boolean isFlushed(int number) {
    Peer peer = peers.get(number);
    return peer.failure != null || SendProtocol.isFlushed(peer);
  }

  /** Whether every process of another group that was sent a control message {@link #isFlushed}. */
  public boolean areRemoteGroupsFlushed() {
    return remoteReceivers.stream().allMatch(this::isFlushed);
  }

  /** Returns false for a frame that no correct peer sends. */
  boolean onFragment(Peer peer, int context, long size, byte[] fragment) {
    ByteArrayOutputStream bytes =
        incomplete.computeIfAbsent(peer.number, _ -> new ByteArrayOutputStream());
    if (fragment.length == 0 || size > MAX_BYTES || bytes.size() + fragment.length > size) {
      return false;
    }
    bytes.writeBytes(fragment);
    if (bytes.size() == size) {
      incomplete.remove(peer.number);
      if (listener == null) {
        undelivered.add(new Undelivered(peer.number, context, bytes));
      } else {
        listener.onMessage(peer.number, context, bytes.toByteArray());
      }
    }
    return true;
  }
}

package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.bootstrap.KernelRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The processes of other process groups that a rank is connected to: its remote peers. The ranks of
 * its own group are peers 0 to size - 1, and remote peers get the following numbers in the order in
 * which they are added. So such a number means nothing to any other process. Thread-safe.
 */
public final class RemoteGroups {
  public static final int UNKNOWN = -1;

  /** An entry outlives its process, at about 1 KiB. */
  private static final int MAX_PEERS = 1 << 20;

  private static final int KEY_BYTES = 16;

  private record ProcessId(long group, int rank) {}

  private final int first;
  private final List<EndpointAddress> addresses = new ArrayList<>();
  private final Map<ProcessId, Integer> numbers = new HashMap<>();
  private @Nullable String ownKey;

  public RemoteGroups(int groupSize) {
    first = groupSize;
  }

  public boolean includes(int peer) {
    return peer >= first;
  }

  /** Adds a process that {@link #find} does not know, and returns its peer number. */
  public synchronized int add(EndpointAddress address) {
    if (addresses.size() == MAX_PEERS) {
      throw new TransportException("a rank can meet " + MAX_PEERS + " processes of other groups");
    }
    int peer = first + addresses.size();
    addresses.add(address);
    numbers.put(new ProcessId(address.group(), address.rank()), peer);
    return peer;
  }

  /** A process's number, or {@link #UNKNOWN}. */
  public synchronized int find(long group, int rank) {
    return numbers.getOrDefault(new ProcessId(group, rank), UNKNOWN);
  }

  public synchronized EndpointAddress addressOf(int peer) {
    return addresses.get(peer - first);
  }

  /** This rank's {@link EndpointAddress#key}. */
  public synchronized String ownKey() {
    if (ownKey == null) {
      ownKey = HexFormat.of().formatHex(KernelRandom.bytes(KEY_BYTES));
    }
    return ownKey;
  }

  /** The key for the handshake with a remote peer. Neither group learns the other's job secret. */
  public HmacKey keySharedWith(int peer) {
    String ours = ownKey();
    String theirs = addressOf(peer).key();
    return HmacKey.parse(ours.compareTo(theirs) < 0 ? ours + theirs : theirs + ours);
  }
}

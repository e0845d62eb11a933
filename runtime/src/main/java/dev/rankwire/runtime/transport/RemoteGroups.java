package dev.rankwire.runtime.transport;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The peers that a rank has met in other process groups. The ranks of its own group are peers 0 to
 * size - 1, and guests are numbered on from there as they come, so a guest's number means nothing
 * to any other process. Any thread may ask.
 */
public final class RemoteGroups {
  public static final int UNKNOWN = -1;

  /** An entry outlives its process, at about 1 KiB. */
  private static final int MAX_GUESTS = 1 << 20;

  private static final int KEY_BYTES = 16;

  private record Name(long group, int rank) {}

  private final int first;
  private final List<EndpointAddress> contacts = new ArrayList<>();
  private final Map<Name, Integer> numbers = new HashMap<>();
  private @Nullable String ownKey;

  public RemoteGroups(int groupSize) {
    first = groupSize;
  }

  public boolean includes(int peer) {
    return peer >= first;
  }

  /** Gives a process that is not here yet its number. */
  public synchronized int add(EndpointAddress contact) {
    if (contacts.size() == MAX_GUESTS) {
      throw new TransportException("a rank can meet " + MAX_GUESTS + " processes of other groups");
    }
    int peer = first + contacts.size();
    contacts.add(contact);
    numbers.put(new Name(contact.group(), contact.rank()), peer);
    return peer;
  }

  /** A process's number, or {@link #UNKNOWN}. */
  public synchronized int find(long group, int rank) {
    return numbers.getOrDefault(new Name(group, rank), UNKNOWN);
  }

  public synchronized EndpointAddress addressOf(int peer) {
    return contacts.get(peer - first);
  }

  /** This rank's {@link EndpointAddress#key}. */
  public synchronized String ownKey() {
    if (ownKey == null) {
      ownKey = HexFormat.of().formatHex(JobSecret.randomBytes(KEY_BYTES));
    }
    return ownKey;
  }

  /** What this rank and a guest prove to each other. Neither group learns the other's secret. */
  public JobSecret secretWith(int peer) {
    String ours = ownKey();
    String theirs = addressOf(peer).key();
    return JobSecret.parse(ours.compareTo(theirs) < 0 ? ours + theirs : theirs + ours);
  }
}

package dev.rankwire.pmi.server;

import io.netty.channel.Channel;
import java.net.InetAddress;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;

/**
 * The connections that have yet to prove themselves. When all places are taken, the address that
 * holds the most gives one up, so a pod that fills the room keeps no other pod out.
 */
final class UnauthenticatedConnections {
  private final int places;
  private final Map<InetAddress, SequencedSet<Channel>> callers = new HashMap<>();
  private int taken;

  UnauthenticatedConnections(int places) {
    this.places = places;
  }

  /** Returns false if there is no place. It may close another caller to make one. */
  synchronized boolean enter(InetAddress address, Channel caller) {
    if (taken == places && !makeRoomFor(address)) {
      return false;
    }
    callers.computeIfAbsent(address, _ -> new LinkedHashSet<>()).add(caller);
    taken++;
    return true;
  }

  /** Does nothing for a caller that has already left, or been put out. */
  synchronized void leave(InetAddress address, Channel caller) {
    SequencedSet<Channel> held = callers.get(address);
    if (held != null && held.remove(caller)) {
      taken--;
      if (held.isEmpty()) {
        callers.remove(address);
      }
    }
  }

  /** Equals never put each other out, or a crowd of honest agents would finish no handshake. */
  private boolean makeRoomFor(InetAddress newcomer) {
    Map.Entry<InetAddress, SequencedSet<Channel>> busiest =
        Collections.max(
            callers.entrySet(), Comparator.comparingInt(entry -> entry.getValue().size()));
    SequencedSet<Channel> own = callers.get(newcomer);
    if (busiest.getValue().size() <= (own == null ? 0 : own.size()) + 1) {
      return false;
    }
    Channel oldest = busiest.getValue().getFirst();
    leave(busiest.getKey(), oldest);
    var _ = oldest.close();
    return true;
  }
}

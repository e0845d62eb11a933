package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Chooses the address at which the job's other ranks can reach this one. */
public final class LocalAddress {
  private static final int ANY_PORT_BUT_ZERO = 9;

  private LocalAddress() {}

  public static InetAddress choose(Bootstrap bootstrap, Registry registry) throws IOException {
    if (registry.isSet(Setting.ADDRESS)) {
      return InetAddress.getByName(registry.text(Setting.ADDRESS));
    }
    if (isOnePod(bootstrap)) {
      return InetAddress.getLoopbackAddress();
    }
    String leader = registry.variable("RANKWIRE_LEADER_ADDRESS");
    if (leader.isEmpty()) {
      return InetAddress.getLocalHost();
    }
    // Connecting a datagram socket looks up the route and sends nothing.
    try (DatagramSocket probe = new DatagramSocket()) {
      probe.connect(new InetSocketAddress(leader, ANY_PORT_BUT_ZERO));
      return probe.getLocalAddress();
    }
  }

  private static boolean isOnePod(Bootstrap bootstrap) {
    for (int rank = 1; rank < bootstrap.size(); rank++) {
      if (bootstrap.podOf(rank) != bootstrap.podOf(0)) {
        return false;
      }
    }
    return true;
  }
}

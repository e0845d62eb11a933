package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.io.IOException;
import java.net.InetAddress;

/** Chooses the address at which the job's other ranks can reach this one. */
public final class LocalAddress {
  private LocalAddress() {}

  public static InetAddress choose(Bootstrap bootstrap, Registry registry) throws IOException {
    if (registry.isSet(Setting.ADDRESS)) {
      return InetAddress.getByName(registry.text(Setting.ADDRESS));
    }
    if (bootstrap.ranksInPod().length == bootstrap.size()) {
      return InetAddress.getLoopbackAddress();
    }
    String podAddress = registry.variable("RANKWIRE_POD_IP");
    return podAddress.isEmpty() ? InetAddress.getLocalHost() : InetAddress.getByName(podAddress);
  }
}

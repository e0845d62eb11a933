package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Chooses the address at which the job's other ranks can reach this one. */
public final class LocalAddress {
  private LocalAddress() {}

  public static InetAddress choose(Bootstrap bootstrap, Registry registry) throws IOException {
    if (registry.isSet(Setting.ADDRESS)) {
      return InetAddress.getByName(registry.text(Setting.ADDRESS));
    }
    String podAddress = registry.variable("RANKWIRE_POD_IP");
    if (!podAddress.isEmpty()) {
      return InetAddress.getByName(podAddress);
    }
    return bootstrap.ranksInPod().length == bootstrap.size()
        ? InetAddress.getLoopbackAddress()
        : InetAddress.getLocalHost();
  }

  static String format(ServerSocket listener) {
    return listener.getInetAddress().getHostAddress() + "/" + listener.getLocalPort();
  }

  static InetSocketAddress parse(String address) {
    int slash = address.lastIndexOf('/');
    return new InetSocketAddress(
        address.substring(0, slash), Integer.parseInt(address.substring(slash + 1)));
  }
}

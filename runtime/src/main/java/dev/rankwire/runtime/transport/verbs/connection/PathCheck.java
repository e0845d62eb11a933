package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.rail.CloseStack;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Which paths to a peer carry a full-sized packet in both directions. Addresses alone cannot tell:
 * a route may be missing, or a switch may drop jumbo frames. Both ends run it, and agree.
 *
 * @param failures one line for each path that does not work
 */
public record PathCheck(List<RailPath> working, List<String> failures) {
  public static final String REMEDY =
      "Check the ports, the routes and the MTU of the RDMA network between the two nodes"
          + " (`rankwire doctor` shows each end), or choose ports with RANKWIRE_VERBS_DEVICES.";

  /**
   * Tries all paths at once.
   *
   * @throws TransportException if none works
   */
  static PathCheck run(List<RailPath> paths, OutOfBandChannel outOfBand) throws IOException {
    try (CloseStack resources = new CloseStack()) {
      List<PathProbe> probes = new ArrayList<>();
      for (RailPath path : paths) {
        probes.add(resources.add(new PathProbe(path)));
      }
      List<QueuePair.Address> peers =
          exchangeAddresses(probes.stream().map(PathProbe::address).toList(), outOfBand);
      for (int i = 0; i < probes.size(); i++) {
        probes.get(i).connect(peers.get(i));
      }
      exchangeFailures(probes, outOfBand);
      for (int i = 0; i < probes.size(); i++) {
        Rail rail = paths.get(i).rail();
        probes
            .get(i)
            .startRead(
                rail.discardBuffer.address(), paths.get(i).mtu(), rail.discardBuffer.localKey());
      }
      probes.forEach(PathProbe::awaitRead);
      exchangeFailures(probes, outOfBand);
      return outcome(paths, probes);
    }
  }

  static List<QueuePair.Address> exchangeAddresses(
      List<QueuePair.Address> own, OutOfBandChannel outOfBand) throws IOException {
    ByteBuffer out = ByteBuffer.allocate(own.size() * 2 * Integer.BYTES);
    own.forEach(address -> out.putInt(address.number()).putInt(address.firstPsn()));
    ByteBuffer in = outOfBand.exchange(out);
    List<QueuePair.Address> peers = new ArrayList<>();
    while (peers.size() < own.size()) {
      peers.add(new QueuePair.Address(in.getInt(), in.getInt()));
    }
    return peers;
  }

  private static void exchangeFailures(List<PathProbe> probes, OutOfBandChannel outOfBand)
      throws IOException {
    ByteBuffer out = ByteBuffer.allocate(probes.size());
    probes.forEach(probe -> out.put((byte) (probe.failure() == null ? 0 : 1)));
    ByteBuffer in = outOfBand.exchange(out);
    for (PathProbe probe : probes) {
      if (in.get() != 0) {
        probe.fail("no way back");
      }
    }
  }

  private static PathCheck outcome(List<RailPath> paths, List<PathProbe> probes) {
    List<RailPath> working = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      String failure = probes.get(i).failure();
      if (failure == null) {
        working.add(paths.get(i));
      } else {
        failures.add("no route " + paths.get(i) + ": " + failure);
      }
    }
    if (working.isEmpty()) {
      throw new TransportException(String.join("; ", failures) + ". " + REMEDY);
    }
    return new PathCheck(working, failures);
  }
}

package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.fabric.Host;
import dev.rankwire.runtime.transport.verbs.fabric.Partitions;
import dev.rankwire.runtime.transport.verbs.fabric.Port;
import dev.rankwire.runtime.transport.verbs.fabric.PortDiscovery;
import dev.rankwire.runtime.transport.verbs.ibv.Library;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Every port that a rank could open, the nearest first.
 *
 * @param discover looks at the ports again
 * @param problems why each of the others is left out
 */
public record Rails(
    List<Rail> all,
    LockedMemoryBudget budget,
    Library library,
    Supplier<PortDiscovery> discover,
    List<String> problems)
    implements AutoCloseable {
  private static final String RAISE_THE_LIMIT =
      "Raise LimitMEMLOCK for the container runtime (ulimit -l on a host), or set spec.rdma.mode"
          + " to Disabled.";

  /**
   * Opens at least one rail, and makes the first ready for frames.
   *
   * @throws TransportException naming what is missing, and the remedy
   */
  public static Rails open(Registry registry, ReceiveHandler receiveHandler) {
    Platform platform = Platform.current();
    Host host = platform.host();
    Supplier<PortDiscovery> discover =
        () ->
            PortDiscovery.of(
                host,
                registry.text(Setting.VERBS_DEVICES),
                (int) registry.number(Setting.VERBS_GID_INDEX));
    PortDiscovery discovery = discover.get();
    List<Port> ports = discovery.requirePorts();
    Library library = platform.loadLibrary();
    LockedMemoryBudget budget = LockedMemoryBudget.within(lockLimit(platform), ports.size());
    List<Rail> rails = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Port port : ports) {
      int named = (int) registry.number(Setting.VERBS_PKEY_INDEX);
      int partition = named < 0 ? Partitions.indexFor(host, port) : named;
      try {
        rails.add(
            openRail(
                new Rail(
                    rails.size(), port, partition, library, budget, registry, receiveHandler)));
      } catch (VerbsException e) {
        problems.add("cannot open " + port.name() + ": " + explain(e, budget));
      } catch (TransportException e) {
        problems.add(e.getMessage());
      }
    }
    if (rails.isEmpty()) {
      throw new TransportException(String.join(" Also, ", problems));
    }
    problems.addAll(discovery.problems());
    return new Rails(List.copyOf(rails), budget, library, discover, List.copyOf(problems));
  }

  /** The cause and remedy of a failed call. */
  public static String explain(VerbsException e, LockedMemoryBudget budget) {
    if (e.isOutOfMemory() && budget.lockLimit() != Long.MAX_VALUE) {
      return e
          + ". The locked-memory limit is "
          + LockedMemoryBudget.describe(budget.lockLimit())
          + ". "
          + RAISE_THE_LIMIT
          + " A large job can also bound its connections with RANKWIRE_VERBS_CONNECTED_PEERS.";
    }
    return e + ". Run `rankwire doctor` there, and look at the node's kernel log.";
  }

  private static Rail openRail(Rail rail) {
    try {
      if (rail.index == 0) {
        rail.sendBuffers();
        rail.sharedQueue();
      }
      return rail;
    } catch (RuntimeException e) {
      rail.close();
      throw e;
    }
  }

  private static long lockLimit(Platform platform) {
    long limit = platform.raiseLockLimit();
    if (limit < LockedMemoryBudget.MIN_LOCK_LIMIT) {
      throw new TransportException(
          "cannot register memory for RDMA: the locked-memory limit is "
              + LockedMemoryBudget.describe(limit)
              + ", and a rank needs "
              + LockedMemoryBudget.describe(LockedMemoryBudget.MIN_LOCK_LIMIT)
              + ". "
              + RAISE_THE_LIMIT);
    }
    return limit;
  }

  @Override
  public void close() {
    all.forEach(Rail::close);
  }
}

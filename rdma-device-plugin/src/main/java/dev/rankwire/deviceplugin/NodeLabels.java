package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.Capabilities.Known;
import dev.rankwire.deviceplugin.RdmaDevice.Port;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes a node's rails as labels. Where rails differ, a label says what all of them offer. */
final class NodeLabels {
  private static final String PREFIX = "rankwire.dev/rdma.";

  private NodeLabels() {}

  /** Has every label's key. Null, as in a merge patch, says that the node must not have it. */
  static Map<String, @Nullable String> of(Collection<Rail> rails) {
    List<Port> ports = rails.stream().map(Rail::port).toList();
    Map<String, @Nullable String> labels = new TreeMap<>();
    labels.put(PREFIX + "rails", ports.isEmpty() ? null : Integer.toString(ports.size()));
    labels.put(PREFIX + "link-layer", linkLayer(ports));
    labels.put(PREFIX + "roce-version", roceVersion(ports));
    labels.put(PREFIX + "speed-gbps", speed(ports));
    Known all = inCommon(rails);
    labels.put(PREFIX + "max-queue-pairs", all == null ? null : "" + all.queuePairs());
    labels.put(PREFIX + "shared-receive-queue", all == null ? null : "" + all.sharedReceiveQueue());
    labels.put(PREFIX + "atomics", all == null ? null : "" + all.atomics());
    return labels;
  }

  /** Null unless every rail's device has answered. */
  private static @Nullable Known inCommon(Collection<Rail> rails) {
    Known all = null;
    for (Rail rail : rails) {
      if (!(rail.capabilities() instanceof Known one)) {
        return null;
      }
      all =
          all == null
              ? one
              : new Known(
                  Math.min(all.queuePairs(), one.queuePairs()),
                  all.sharedReceiveQueue() && one.sharedReceiveQueue(),
                  all.atomics() && one.atomics());
    }
    return all;
  }

  private static @Nullable String linkLayer(Collection<Port> rails) {
    List<LinkLayer> layers = rails.stream().map(Port::linkLayer).distinct().toList();
    return switch (layers.size()) {
      case 0 -> null;
      case 1 -> layers.getFirst().name().toLowerCase(Locale.ROOT);
      default -> "mixed";
    };
  }

  private static @Nullable String roceVersion(Collection<Port> rails) {
    int lowest = rails.stream().mapToInt(Port::roceVersion).filter(v -> v > 0).min().orElse(0);
    return lowest == 0 ? null : "v" + lowest;
  }

  private static @Nullable String speed(Collection<Port> rails) {
    double slowest = rails.stream().mapToDouble(Port::gbps).min().orElse(0);
    return slowest == 0 ? null : BigDecimal.valueOf(slowest).stripTrailingZeros().toPlainString();
  }
}

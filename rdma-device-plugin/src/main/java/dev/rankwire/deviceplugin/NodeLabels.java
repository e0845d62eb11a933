package dev.rankwire.deviceplugin;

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
  static Map<String, @Nullable String> of(Collection<Port> rails) {
    Map<String, @Nullable String> labels = new TreeMap<>();
    labels.put(PREFIX + "rails", rails.isEmpty() ? null : Integer.toString(rails.size()));
    labels.put(PREFIX + "link-layer", linkLayer(rails));
    labels.put(PREFIX + "roce-version", roceVersion(rails));
    labels.put(PREFIX + "speed-gbps", speed(rails));
    return labels;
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

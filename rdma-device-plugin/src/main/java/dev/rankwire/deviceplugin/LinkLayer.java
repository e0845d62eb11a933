package dev.rankwire.deviceplugin;

import java.util.Arrays;
import java.util.Optional;

/** What a port is cabled to. */
enum LinkLayer {
  ETHERNET,
  INFINIBAND;

  static Optional<LinkLayer> named(String name) {
    return Arrays.stream(values()).filter(layer -> layer.name().equalsIgnoreCase(name)).findAny();
  }
}

package dev.rankwire.runtime.transport.verbs.fabric;

import java.util.List;

/** An active port of a device, and the GIDs that a rank may use on it. */
public record Port(String device, int number, List<Gid> gids) {
  /** The most ports that a rank uses. */
  public static final int MAX_PORTS = 32;

  /** The verbs address a GID with one byte. */
  public static final int MAX_GIDS = 256;

  /** As {@code RANKWIRE_VERBS_DEVICES} spells it. */
  public String name() {
    return device + ":" + number;
  }

  @Override
  public String toString() {
    return name() + " " + gids;
  }
}

package dev.rankwire.runtime.transport.verbs.fabric;

import java.util.List;

/**
 * An active port of a device, and the GIDs that a rank may use on it.
 *
 * @param links how many links share its traffic: more than one for a bond
 */
public record Port(String device, int number, int links, List<Gid> gids) {
  /** The most links of a bond that a rank uses. */
  public static final int MAX_LINKS = 4;

  static final String DEVICES = "sys/class/infiniband/";

  /** The most ports that a rank uses. */
  public static final int MAX_PORTS = 32;

  /** The verbs address a GID with one byte. */
  public static final int MAX_GIDS = 256;

  /** As {@code RANKWIRE_VERBS_DEVICES} spells it. */
  public String name() {
    return device + ":" + number;
  }

  public Port withGids(List<Gid> others) {
    return new Port(device, number, links, others);
  }

  /** Its folder in sysfs. */
  String folder() {
    return DEVICES + device + "/ports/" + number + "/";
  }

  @Override
  public String toString() {
    return name() + " " + gids;
  }
}

package dev.rankwire.deviceplugin;

import java.util.List;
import java.util.Map;

/** Asks devices what they can do. */
interface DeviceQueries {
  /** Has an entry for the name of each device. {@code present} are all that are of interest. */
  Map<String, Capabilities> capabilitiesOf(List<RdmaDevice> present);
}

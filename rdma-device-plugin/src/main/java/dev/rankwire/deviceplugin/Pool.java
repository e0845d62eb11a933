package dev.rankwire.deviceplugin;

import java.util.Collections;
import java.util.Locale;
import java.util.Set;

/**
 * The devices behind one extended resource. A device must match every selector that is not empty.
 *
 * @param shares how many containers may use the pool at once
 */
record Pool(
    String resource,
    int shares,
    Set<String> vendors,
    Set<String> drivers,
    Set<String> interfaces,
    Set<LinkLayer> linkLayers) {

  boolean selects(RdmaDevice device) {
    return (vendors.isEmpty() || vendors.contains(device.vendor()))
        && (drivers.isEmpty() || drivers.contains(device.driver()))
        && (interfaces.isEmpty() || !Collections.disjoint(interfaces, device.interfaces()))
        && (linkLayers.isEmpty()
            || device.ports().stream().anyMatch(port -> linkLayers.contains(port.linkLayer())));
  }

  /** Sysfs writes 0x15b3 where lspci writes 15b3. */
  static String vendorId(String text) {
    return text.toLowerCase(Locale.ROOT).replaceFirst("^0x", "");
  }
}

package dev.rankwire.runtime.transport.verbs.fabric;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * One entry of a port's GID table. On RoCE it is an IP address of the port's network interface.
 *
 * @param prefixBits the length of the subnet's prefix within all 128 bits, or {@link #NOT_LOCAL}
 */
public record Gid(int index, Kind kind, long high, long low, int prefixBits) {
  /** The prefix of an address that no interface of this network namespace has. */
  public static final int NOT_LOCAL = -1;

  /** The protocols, of which both ends must use the same. */
  public enum Kind {
    INFINIBAND("InfiniBand"),
    ROCE_V1("RoCE v1"),
    ROCE_V2("RoCE v2");

    private final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  /** From the eight groups of four hexadecimal digits that sysfs prints. */
  static Gid parse(int index, Kind kind, String text) {
    ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(text.replace(":", "")));
    return new Gid(index, kind, bytes.getLong(), bytes.getLong(), NOT_LOCAL);
  }

  Gid withPrefix(int bits) {
    return new Gid(index, kind, high, low, bits);
  }

  /** An empty slot reads as zeros, or on InfiniBand as the subnet's prefix alone. */
  boolean isEmpty() {
    return low == 0 && (high == 0 || isLinkLocal() || kind == Kind.INFINIBAND);
  }

  boolean isIpv4() {
    return high == 0 && low >>> 32 == 0xffff;
  }

  boolean isLinkLocal() {
    return high >>> 54 == 0xfe80 >>> 6;
  }

  int bitsInCommon(Gid other) {
    return high != other.high
        ? Long.numberOfLeadingZeros(high ^ other.high)
        : Long.SIZE + Long.numberOfLeadingZeros(low ^ other.low);
  }

  InetAddress address() {
    try {
      return InetAddress.getByAddress(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
    } catch (UnknownHostException e) {
      throw new IllegalStateException("sixteen bytes are always an address", e);
    }
  }

  @Override
  public String toString() {
    return "GID " + index + " (" + kind.label + ", " + address().getHostAddress() + ")";
  }
}

package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.rankwire.runtime.transport.verbs.ibv.Structs.AhAttr;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The way from a local port and GID to a peer's, and the largest packet on it.
 *
 * @param global whether packets have a global routing header, which costs 40 bytes in each
 */
public record AddressVector(
    int port,
    int gidIndex,
    long peerGidHigh,
    long peerGidLow,
    int peerLid,
    boolean global,
    int mtu,
    int trafficClass,
    int serviceLevel) {
  private static final ValueLayout.OfLong NETWORK_LONG = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);
  private static final byte HOP_LIMIT = 64;

  void writeTo(MemorySegment attributes) {
    attributes.set(NETWORK_LONG, AhAttr.DGID, peerGidHigh);
    attributes.set(NETWORK_LONG, AhAttr.DGID + Long.BYTES, peerGidLow);
    attributes.set(JAVA_BYTE, AhAttr.SGID_INDEX, (byte) gidIndex);
    attributes.set(JAVA_BYTE, AhAttr.HOP_LIMIT, HOP_LIMIT);
    attributes.set(JAVA_BYTE, AhAttr.TRAFFIC_CLASS, (byte) trafficClass);
    attributes.set(JAVA_SHORT, AhAttr.DLID, (short) peerLid);
    attributes.set(JAVA_BYTE, AhAttr.SL, (byte) serviceLevel);
    attributes.set(JAVA_BYTE, AhAttr.IS_GLOBAL, (byte) (global ? 1 : 0));
    attributes.set(JAVA_BYTE, AhAttr.PORT_NUM, (byte) port);
  }
}

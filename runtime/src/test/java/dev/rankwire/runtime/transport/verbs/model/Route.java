package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;
import static dev.rankwire.runtime.memory.NativeMemory.toBytes;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.AhAttr;
import java.util.HexFormat;

/**
 * An address vector, as the kernel resolves it.
 *
 * @param source null, like {@code destination}, if packets have no global header
 * @param to null if no card has the address
 */
record Route(Card from, String source, Card to, String destination) {
  /** An {@code ibv_ah}. */
  static final class Handle extends Resource {
    final Route route;

    Handle(OpenDevice.Domain domain, long attributes) {
      super(domain.process);
      route = resolve(domain.device, attributes);
      use(domain);
    }
  }

  static Route resolve(OpenDevice device, long attributes) {
    Card from = device.card;
    Breach.unless(unsignedByte(attributes + AhAttr.PORT_NUM) == Card.PORT, "no such port");
    int lid = Short.toUnsignedInt(ALL.get(JAVA_SHORT, attributes + AhAttr.DLID));
    if (unsignedByte(attributes + AhAttr.IS_GLOBAL) == 0) {
      Breach.unless(from.isInfiniBand() && !from.needsGlobalHeader, "the port needs a GRH");
      return new Route(from, null, device.fabric.cardThat(card -> card.lid == lid), null);
    }
    device.process.add(ModelCounter.GLOBAL_ROUTES, 1);
    Breach.unless(unsignedByte(attributes + AhAttr.HOP_LIMIT) > 1, "no router passes the packets");
    String source = from.gids.get(unsignedByte(attributes + AhAttr.SGID_INDEX));
    Refusal.unless(source != null, Refusal.ENODATA);
    String destination = HexFormat.of().formatHex(toBytes(attributes + AhAttr.DGID, 16));
    Card to = device.fabric.cardThat(c -> c.lid == lid && c.gids.containsValue(destination));
    Refusal.unless(from.isInfiniBand() || (to != null && from.resolves()), Errno.ETIMEDOUT);
    return new Route(from, source, to, destination);
  }

  static int unsignedByte(long address) {
    return Byte.toUnsignedInt(ALL.get(JAVA_BYTE, address));
  }

  /** Whether a packet with this payload gets through now. */
  boolean carries(int bytes) {
    return to != null
        && from.up
        && to.up
        && from.network == to.network
        && (from == to || bytes <= Math.min(from.switchMtu, to.switchMtu))
        && (source == null
            || (from.gids.containsValue(source) && to.gids.containsValue(destination)));
  }
}

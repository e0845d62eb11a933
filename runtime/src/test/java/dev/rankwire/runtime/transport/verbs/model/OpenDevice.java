package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;
import static dev.rankwire.runtime.memory.NativeMemory.putInt;
import static dev.rankwire.runtime.memory.NativeMemory.putLong;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ATOMIC_HCA;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ATOMIC_NONE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_LINK_LAYER_ETHERNET;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_LINK_LAYER_INFINIBAND;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_PORT_ACTIVE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_PORT_DOWN;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPF_GRH_REQUIRED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.EventFd;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.AsyncEvent;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.Context;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.DeviceAttr;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.PortAttr;
import java.util.ArrayDeque;

/** An {@code ibv_context}: one process's use of a card, and its asynchronous events. */
final class OpenDevice extends Resource {
  /** An entry of {@code ibv_get_device_list}. */
  static final class Listed extends Resource {
    final Card card;

    Listed(ModelProcess process, Card card) {
      super(process);
      this.card = card;
    }
  }

  /** A protection domain. */
  static final class Domain extends Resource {
    final OpenDevice device;

    Domain(OpenDevice device) {
      super(device.process);
      this.device = device;
      use(device);
    }
  }

  /** {@code subject} is null for an event of the port or the device. */
  private record Event(int type, Resource subject) {}

  final Card card;

  private final int descriptor = EventFd.create();
  private final ArrayDeque<Event> events = new ArrayDeque<>();

  OpenDevice(Listed listed) {
    super(listed.process);
    card = listed.card;
    card.opened.add(this);
    putInt(handle + Context.ASYNC_FD, descriptor);
    Upcalls.fillOperations(handle);
  }

  void queryDevice(long attributes) {
    Profile profile = fabric.profile;
    ALL.asSlice(attributes, DeviceAttr.BYTES).fill((byte) 0);
    putInt(attributes + DeviceAttr.MAX_QP, card.maxQueuePairs);
    putInt(attributes + DeviceAttr.MAX_QP_WR, Profile.QUEUE_DEPTH);
    putInt(attributes + DeviceAttr.MAX_SGE, Profile.SCATTER_ENTRIES);
    putInt(attributes + DeviceAttr.MAX_CQE, Profile.COMPLETIONS);
    putInt(attributes + DeviceAttr.MAX_QP_RD_ATOM, profile.reads);
    putInt(attributes + DeviceAttr.MAX_QP_INIT_RD_ATOM, profile.reads);
    putInt(
        attributes + DeviceAttr.ATOMIC_CAP,
        profile.hasAtomics() ? IBV_ATOMIC_HCA : IBV_ATOMIC_NONE);
    putInt(attributes + DeviceAttr.MAX_SRQ, profile.sharedReceives);
    putInt(attributes + DeviceAttr.MAX_SRQ_WR, profile.sharedReceives);
  }

  void queryPort(int port, long attributes) {
    Breach.unless(port == Card.PORT, "the card has no such port");
    putInt(attributes + PortAttr.STATE, card.up ? IBV_PORT_ACTIVE : IBV_PORT_DOWN);
    putInt(attributes + PortAttr.ACTIVE_MTU, Integer.numberOfTrailingZeros(Card.MTU / 128));
    putInt(attributes + PortAttr.MAX_MSG_SZ, (int) Math.min(fabric.profile.maxMessage, 1L << 31));
    ALL.set(JAVA_SHORT, attributes + PortAttr.LID, (short) card.lid);
    int layer = card.isInfiniBand() ? IBV_LINK_LAYER_INFINIBAND : IBV_LINK_LAYER_ETHERNET;
    ALL.set(JAVA_BYTE, attributes + PortAttr.LINK_LAYER, (byte) layer);
    int flags = card.needsGlobalHeader ? IBV_QPF_GRH_REQUIRED : 0;
    ALL.set(JAVA_BYTE, attributes + PortAttr.FLAGS, (byte) flags);
  }

  void raise(int type, Resource subject) {
    events.add(new Event(type, subject));
    EventFd.signal(descriptor);
  }

  void nextEvent(long into) {
    events.removeIf(event -> event.subject != null && event.subject.destroyed);
    Event event = events.poll();
    if (events.isEmpty()) {
      EventFd.clear(descriptor);
    }
    Refusal.unless(event != null, Errno.EAGAIN);
    putInt(into + AsyncEvent.EVENT_TYPE, event.type);
    putLong(into + AsyncEvent.ELEMENT, event.subject == null ? Card.PORT : event.subject.handle);
    if (event.subject != null) {
      event.subject.unacknowledgedEvents++;
    }
  }

  @Override
  void destroy() {
    super.destroy();
    card.opened.remove(this);
    Descriptors.close(descriptor);
  }
}

package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.Capabilities.Known;
import dev.rankwire.deviceplugin.Capabilities.Unknown;
import dev.rankwire.deviceplugin.Capabilities.Unusable;
import java.io.IOException;
import java.util.Optional;
import jnr.ffi.Memory;
import jnr.ffi.Pointer;
import jnr.ffi.Runtime;
import org.jspecify.annotations.Nullable;

/** A device that libibverbs has opened. Offsets are those of verbs.h on 64-bit machines. */
final class OpenDevice implements AutoCloseable {
  private static final int CONTEXT_ASYNC_FD = 268;
  private static final int DEVICE_ATTR_BYTES = 232;
  private static final int MAX_QP = 108;
  private static final int MAX_QP_RD_ATOM = 144;
  private static final int ATOMIC_CAP = 164;
  private static final int MAX_SRQ = 212;
  private static final int QP_INIT_ATTR_BYTES = 64;
  private static final int SEND_CQ = 8;
  private static final int RECV_CQ = 16;
  private static final int CAP = 32;
  private static final int QP_TYPE = 52;
  private static final int EVENT_BYTES = 16;
  private static final int EVENT_TYPE = 8;

  private static final int IBV_QPT_RC = 2;
  private static final int IBV_EVENT_DEVICE_FATAL = 8;
  private static final int EINVAL = 22;
  private static final int EOPNOTSUPP = 95;

  private static final Runtime RUNTIME = Runtime.getSystemRuntime();

  private final Libibverbs verbs;
  private final Pointer context;

  private OpenDevice(Libibverbs verbs, Pointer context) {
    this.verbs = verbs;
    this.context = context;
  }

  static OpenDevice open(Libibverbs verbs, String name) throws IOException {
    Pointer list = created("ibv_get_device_list", verbs.ibv_get_device_list(null));
    try {
      for (long entry = 0; list.getAddress(entry) != 0; entry += Long.BYTES) {
        Pointer device = list.getPointer(entry);
        if (verbs.ibv_get_device_name(device).equals(name)) {
          Pointer context = created("ibv_open_device", verbs.ibv_open_device(device));
          return new OpenDevice(verbs, context);
        }
      }
      throw new IOException("libibverbs has no provider for it");
    } finally {
      verbs.ibv_free_device_list(list);
    }
  }

  Capabilities query() {
    Pointer attributes = allocate(DEVICE_ATTR_BYTES);
    int error = verbs.ibv_query_device(context, attributes);
    if (error != 0) {
      return new Unknown("ibv_query_device failed with errno " + error);
    }
    if (attributes.getInt(MAX_QP_RD_ATOM) == 0) {
      return new Unusable("it serves no RDMA reads");
    }
    if (refusesReliableConnections()) {
      return new Unusable("it has no reliable connections");
    }
    return new Known(
        attributes.getInt(MAX_QP),
        attributes.getInt(MAX_SRQ) > 0,
        attributes.getInt(ATOMIC_CAP) != 0);
  }

  /** No attribute tells. A lack of memory or of queue pairs is no refusal, since it passes. */
  private boolean refusesReliableConnections() {
    Pointer domain = verbs.ibv_alloc_pd(context);
    Pointer completions = verbs.ibv_create_cq(context, 2, null, null, 0);
    boolean refuses = domain != null && completions != null && refuses(domain, completions);
    if (completions != null) {
      verbs.ibv_destroy_cq(completions);
    }
    if (domain != null) {
      verbs.ibv_dealloc_pd(domain);
    }
    return refuses;
  }

  private boolean refuses(Pointer domain, Pointer completions) {
    Pointer attributes = allocate(QP_INIT_ATTR_BYTES);
    attributes.putPointer(SEND_CQ, completions);
    attributes.putPointer(RECV_CQ, completions);
    // One request in each queue, of one buffer each.
    attributes.put(CAP, new int[] {1, 1, 1, 1}, 0, 4);
    attributes.putInt(QP_TYPE, IBV_QPT_RC);
    Pointer pair = verbs.ibv_create_qp(domain, attributes);
    if (pair == null) {
      int errno = RUNTIME.getLastError();
      return errno == EOPNOTSUPP || errno == EINVAL;
    }
    verbs.ibv_destroy_qp(pair);
    return false;
  }

  /** It is readable while an event waits. */
  int eventDescriptor() {
    return context.getInt(CONTEXT_ASYNC_FD);
  }

  /** Blocks for an event, and names it. Empty says that the device must be opened again. */
  Optional<String> takeEvent() {
    Pointer event = allocate(EVENT_BYTES);
    if (verbs.ibv_get_async_event(context, event) != 0) {
      return Optional.empty();
    }
    int type = event.getInt(EVENT_TYPE);
    verbs.ibv_ack_async_event(event);
    return type == IBV_EVENT_DEVICE_FATAL
        ? Optional.empty()
        : Optional.of(verbs.ibv_event_type_str(type));
  }

  @Override
  public void close() {
    verbs.ibv_close_device(context);
  }

  private Pointer allocate(int bytes) {
    return Memory.allocateDirect(RUNTIME, bytes, true);
  }

  private static Pointer created(String function, @Nullable Pointer result) throws IOException {
    if (result == null) {
      throw new IOException(function + " failed with errno " + RUNTIME.getLastError());
    }
    return result;
  }
}

package dev.rankwire.runtime.registry;

/** Every setting of the runtime. Each is the variable {@code RANKWIRE_} followed by its name. */
public enum Setting {
  TRANSPORTS(
      Syntax.listOf("shm", "verbs", "tcp"),
      "shm,verbs,tcp",
      "The transports that ranks may use. One that is left out carries nothing."),
  RDMA_MODE(
      Syntax.oneOf("Required", "Preferred", "Disabled"),
      "Preferred",
      "Whether pods must, should or must not reach each other by verbs. The operator sets it from"
          + " `spec.rdma.mode`."),
  ADDRESS(
      Syntax.text(),
      "",
      "The IP address that a rank listens on. By default, loopback in a job of one pod, and"
          + " otherwise the pod's address."),
  CONNECT_TIMEOUT_SECONDS(
      Syntax.number(1, 86_400), "20", "How long a rank tries to open a socket to another."),
  EAGER_LIMIT(
      Syntax.bytes(0, 1L << 30),
      "1GiB",
      "The largest message that is sent before its receive is posted. Each transport has a lower"
          + " limit of its own."),
  UNEXPECTED_LIMIT(
      Syntax.bytes(0, 1L << 40),
      "64MiB",
      "The memory that a rank may spend on messages that arrive before their receive. It is shared"
          + " equally between senders, with at most 8 MiB for one."),
  SHM_SINGLE_COPY_MIN(
      Syntax.bytes(0, 1L << 40),
      "32KiB",
      "The shortest message that a pod's ranks read straight from each other's direct buffers,"
          + " where the kernel allows that."),
  WAIT(
      Syntax.oneOf("auto", "spin", "yield", "sleep"),
      "auto",
      "How a rank starts to wait. `auto` yields when the pod's ranks outnumber its cores, and"
          + " otherwise spins. A long wait sleeps in either case."),
  PROGRESS_THREAD(
      Syntax.flag(),
      "false",
      "Whether a thread advances outstanding operations while the program computes."),
  CHECK(
      Syntax.flag(),
      "false",
      "Whether ranks compare their arguments before each collective, and fail if they disagree."),
  COLLECTIVE_ALGORITHMS(
      Syntax.text(),
      "",
      "Algorithms to use wherever they apply, such as `allreduce:ring,broadcast:binomial`. Every"
          + " rank must have the same."),
  VERBS_DEVICES(
      Syntax.text(),
      "",
      "The RDMA ports to use, such as `mlx5_0,mlx5_1:2`. By default, all that work."),
  VERBS_GID_INDEX(
      Syntax.number(-1, 255),
      "-1",
      "The GID to use on every port. With -1, it is chosen for each peer."),
  VERBS_MTU(
      Syntax.oneOf("auto", "256", "512", "1024", "2048", "4096"),
      "auto",
      "The largest RDMA packet, for a network that carries less than its ports say."),
  VERBS_INLINE_LIMIT(
      Syntax.bytes(0, 1024),
      "220",
      "The most bytes, headers included, that travel inside a work request, if the device can."),
  VERBS_READS(
      Syntax.number(1, 255),
      "16",
      "The most RDMA reads outstanding on a connection, if both devices can."),
  VERBS_TRAFFIC_CLASS(
      Syntax.number(0, 255),
      "0",
      "The traffic class of RDMA packets. The operator sets it from `spec.rdma.trafficClass`."),
  VERBS_SERVICE_LEVEL(
      Syntax.number(0, 15), "0", "The InfiniBand service level, or the RoCE v1 priority."),
  VERBS_PKEY_INDEX(Syntax.number(0, 65_535), "0", "The index of the InfiniBand partition's key."),
  VERBS_ACK_TIMEOUT(
      Syntax.number(8, 26),
      "18",
      "A device sends a packet again after 4.096 microseconds times two to this power, and gives up the link after seven tries."),
  VERBS_SHARED_RECEIVES(
      Syntax.flag(),
      "true",
      "Whether connections share one receive queue, if the device has such queues."),
  VERBS_FAST_PATH_PEERS(
      Syntax.number(0, 256),
      "16",
      "How many busy peers may write short messages straight into a rank's memory."),
  VERBS_CONNECTED_PEERS(
      Syntax.number(0, Integer.MAX_VALUE),
      "2147483647",
      "How many peers get reliable connections. Further ones are reached by datagram."),
  VERBS_CACHE_LIMIT(
      Syntax.bytes(0, 1L << 50),
      "4GiB",
      "The registered memory, counted once for each rail, above which unused registrations are dropped."),
  ;

  @SuppressWarnings("ImmutableEnumChecker") // Its list of choices is unmodifiable.
  private final Syntax syntax;

  private final String defaultValue;
  private final String description;

  Setting(Syntax syntax, String defaultValue, String description) {
    this.syntax = syntax;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  public String variable() {
    return "RANKWIRE_".concat(name());
  }

  public Syntax syntax() {
    return syntax;
  }

  public String defaultValue() {
    return defaultValue;
  }

  public String description() {
    return description;
  }
}

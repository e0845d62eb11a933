package dev.rankwire.runtime.registry;

import static dev.rankwire.runtime.registry.Verbosity.TUNER_BASIC;
import static dev.rankwire.runtime.registry.Verbosity.TUNER_DETAIL;
import static dev.rankwire.runtime.registry.Verbosity.USER_BASIC;
import static dev.rankwire.runtime.registry.Verbosity.USER_DETAIL;

/** Every setting of the runtime. Each is the variable {@code RANKWIRE_} followed by its name. */
public enum Setting implements Variable {
  TRANSPORTS(
      Category.TRANSPORTS,
      USER_BASIC,
      Syntax.listOf("shm", "verbs", "tcp"),
      "shm,verbs,tcp",
      "The transports that ranks may use. One that is left out carries nothing."),
  RDMA_MODE(
      Category.TRANSPORTS,
      USER_BASIC,
      Syntax.oneOf("Required", "Preferred", "Disabled"),
      "Preferred",
      "Whether pods must, should or must not reach each other by verbs. The operator sets it from"
          + " `spec.rdma.mode`."),
  ADDRESS(
      Category.TRANSPORTS,
      USER_DETAIL,
      Syntax.text(),
      "",
      "The IP address that a rank listens on. By default, loopback in a job of one pod, and"
          + " otherwise the pod's address."),
  CONNECT_TIMEOUT_SECONDS(
      Category.TRANSPORTS,
      USER_DETAIL,
      Change.ANY_TIME,
      Syntax.number(1, 86_400),
      "20",
      "How long a rank tries to open a socket to another."),
  EAGER_LIMIT(
      Category.MESSAGING,
      TUNER_BASIC,
      Change.ANY_TIME,
      Syntax.bytes(0, 1L << 30),
      "1GiB",
      "The largest message that is sent before its receive is posted. Each transport has a lower"
          + " limit of its own."),
  UNEXPECTED_LIMIT(
      Category.MESSAGING,
      TUNER_BASIC,
      Change.BEFORE_INIT_ALIKE,
      Syntax.bytes(0, 1L << 40),
      "64MiB",
      "The memory that a rank may spend on messages that arrive before their receive. It is shared"
          + " equally between senders, with at most 8 MiB for one. Unless it is set, it is at most a"
          + " sixteenth of the rank's share of its container's memory."),
  OBJECT_MAX_BYTES(
      Category.MESSAGING,
      USER_DETAIL,
      Change.ANY_TIME,
      Syntax.bytes(1L << 10, 2047L << 20),
      "1GiB",
      "The largest object that a rank sends or receives, in its serialized form."),
  OBJECT_MAX_DEPTH(
      Category.MESSAGING,
      USER_DETAIL,
      Change.ANY_TIME,
      Syntax.number(1, 1_000_000),
      "500",
      "The longest chain of references that a rank follows as it reads an object. One of more than"
          + " about 1,000 also needs a larger stack."),
  SHM_SINGLE_COPY_MIN(
      Category.SHM,
      TUNER_DETAIL,
      Syntax.bytes(0, 1L << 40),
      "32KiB",
      "The shortest message that a pod's ranks read straight from each other's direct buffers,"
          + " where the kernel allows that. When two ranks send to each other at once, a message"
          + " must also have at least 1 MiB."),
  WAIT(
      Category.PROGRESS,
      TUNER_BASIC,
      Syntax.oneOf("auto", "spin", "yield", "sleep"),
      "auto",
      "How a rank starts to wait. `auto` sleeps when a quota leaves it less than a CPU, yields when"
          + " the pod's ranks outnumber its cores, and otherwise spins, unless it finds that it"
          + " shares its core with a peer. A long wait always sleeps."),
  BIND(
      Category.PROGRESS,
      TUNER_BASIC,
      Syntax.oneOf("auto", "none", "core", "cache", "numa", "socket"),
      "auto",
      "What CPUs a rank is bound to. The agent reads it as it starts them, so only"
          + " the environment can set it."),
  PROGRESS_THREAD(
      Category.PROGRESS,
      USER_BASIC,
      Syntax.flag(),
      "false",
      "Whether a thread advances outstanding operations while the program computes."),
  CHECK(
      Category.COLLECTIVES,
      USER_BASIC,
      Change.BEFORE_INIT_ALIKE,
      Syntax.flag(),
      "false",
      "Whether ranks compare their arguments before each collective, and fail if they disagree."),
  COLLECTIVE_ALGORITHMS(
      Category.COLLECTIVES,
      TUNER_BASIC,
      Change.BEFORE_INIT_ALIKE,
      Syntax.text(),
      "",
      "Algorithms to use wherever they apply, such as `allreduce:ring,broadcast:binomial`. Every"
          + " rank must have the same."),
  VERBS_DEVICES(
      Category.VERBS,
      USER_DETAIL,
      Syntax.text(),
      "",
      "The RDMA ports to use, such as `mlx5_0,mlx5_1:2`. By default, all that work."),
  VERBS_GID_INDEX(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(-1, 255),
      "-1",
      "The GID to use on every port. With -1, it is chosen for each peer."),
  VERBS_MTU(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.oneOf("auto", "256", "512", "1024", "2048", "4096"),
      "auto",
      "The largest RDMA packet, for a network that carries less than its ports say."),
  VERBS_INLINE_LIMIT(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.bytes(0, 1024),
      "220",
      "The most bytes, headers included, that travel inside a work request, if the device can."),
  VERBS_READS(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(1, 255),
      "16",
      "The most RDMA reads outstanding on a connection, if both devices can."),
  VERBS_TRAFFIC_CLASS(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(0, 255),
      "0",
      "The traffic class of RDMA packets. The operator sets it from `spec.rdma.trafficClass`."),
  VERBS_SERVICE_LEVEL(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(0, 15),
      "0",
      "The InfiniBand service level, or the RoCE v1 priority."),
  VERBS_PKEY_INDEX(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(-1, 65_535),
      "-1",
      "The index of the InfiniBand partition's key. With -1, the first partition of which the port is a full member."),
  VERBS_ACK_TIMEOUT(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(8, 26),
      "18",
      "A device sends a packet again after 4.096 microseconds times two to this power, and gives up the link after seven tries."),
  VERBS_SHARED_RECEIVES(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.flag(),
      "true",
      "Whether connections share one receive queue, if the device has such queues."),
  VERBS_FAST_PATH_PEERS(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(0, 256),
      "16",
      "How many busy peers may write short messages straight into a rank's memory."),
  VERBS_DOORBELL_DELAY(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(0, 60_000_000),
      "500",
      "The microseconds for which the end of a burst of short sends, puts or gets may wait, if its rank leaves MPI. With 0, none waits."),
  VERBS_CONNECTED_PEERS(
      Category.VERBS,
      TUNER_DETAIL,
      Syntax.number(0, Integer.MAX_VALUE),
      "2147483647",
      "The most peers that get reliable connections, if memory and the device allow so many. Further ones are reached by datagram."),
  VERBS_CACHE_LIMIT(
      Category.VERBS,
      TUNER_BASIC,
      Change.ANY_TIME,
      Syntax.bytes(0, 1L << 50),
      "4GiB",
      "The registered memory above which unused registrations are dropped."),
  ;

  /** When a tool may write a setting. */
  public enum Change {
    /** The rank reads it at each use, or listens for changes. Ranks may differ. */
    ANY_TIME,
    /** The rank reads it once, as it starts. */
    BEFORE_INIT,
    /** The same, and a job whose ranks differ in it does not start. */
    BEFORE_INIT_ALIKE,
    /** It has a value for each communicator, whose ranks write it together. */
    COLLECTIVELY
  }

  private final Category category;
  private final Verbosity verbosity;
  private final Change change;

  @SuppressWarnings("ImmutableEnumChecker") // Its list of choices is unmodifiable.
  private final Syntax syntax;

  private final String defaultValue;
  private final String description;

  Setting(
      Category category,
      Verbosity verbosity,
      Syntax syntax,
      String defaultValue,
      String description) {
    this(category, verbosity, Change.BEFORE_INIT, syntax, defaultValue, description);
  }

  Setting(
      Category category,
      Verbosity verbosity,
      Change change,
      Syntax syntax,
      String defaultValue,
      String description) {
    this.category = category;
    this.verbosity = verbosity;
    this.change = change;
    this.syntax = syntax;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  public String variable() {
    return "RANKWIRE_".concat(name());
  }

  @Override
  public Category category() {
    return category;
  }

  @Override
  public Verbosity verbosity() {
    return verbosity;
  }

  public Change change() {
    return change;
  }

  public Syntax syntax() {
    return syntax;
  }

  public String defaultValue() {
    return defaultValue;
  }

  @Override
  public String description() {
    return description;
  }
}

package dev.rankwire.runtime.registry;

import static dev.rankwire.runtime.registry.Verbosity.MPIDEV_BASIC;
import static dev.rankwire.runtime.registry.Verbosity.TUNER_BASIC;
import static dev.rankwire.runtime.registry.Verbosity.TUNER_DETAIL;
import static dev.rankwire.runtime.registry.Verbosity.USER_BASIC;
import static dev.rankwire.runtime.registry.Verbosity.USER_DETAIL;

import java.util.List;

/**
 * Every counter of the runtime. Those of the categories COMMUNICATOR and WINDOW have a value for
 * each such object, and the others one for the rank.
 */
public enum Counter implements Variable {
  SELF_EAGER_SENDS(
      Category.SELF, USER_DETAIL, Kind.COUNTER, "Messages that the rank sent eagerly to itself."),
  SELF_EAGER_BYTES(
      Category.SELF, USER_DETAIL, Kind.AGGREGATE, "Bytes that the rank sent eagerly to itself."),
  SELF_RENDEZVOUS_SENDS(
      Category.SELF,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that the rank sent by rendezvous to itself."),
  SELF_RENDEZVOUS_BYTES(
      Category.SELF,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes that the rank sent by rendezvous to itself."),
  SELF_ARRIVALS(
      Category.SELF,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that reached the rank from itself, eagerly or by rendezvous."),
  SELF_ARRIVED_BYTES(
      Category.SELF,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes of the messages that reached the rank from itself."),
  SHM_EAGER_SENDS(
      Category.SHM,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that the rank sent eagerly through shared memory."),
  SHM_EAGER_BYTES(
      Category.SHM,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes that the rank sent eagerly through shared memory."),
  SHM_RENDEZVOUS_SENDS(
      Category.SHM,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that the rank sent by rendezvous through shared memory."),
  SHM_RENDEZVOUS_BYTES(
      Category.SHM,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes that the rank sent by rendezvous through shared memory."),
  SHM_ARRIVALS(
      Category.SHM,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that reached the rank through shared memory, eagerly or by rendezvous."),
  SHM_ARRIVED_BYTES(
      Category.SHM,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes of the messages that reached the rank through shared memory."),
  SHM_SINGLE_COPY_BYTES(
      Category.SHM,
      TUNER_BASIC,
      Kind.AGGREGATE,
      "Bytes that the rank received in one copy, straight from the sender's memory."),
  SHM_SINGLE_COPY_REFUSALS(
      Category.SHM,
      TUNER_BASIC,
      Kind.COUNTER,
      "Times that the kernel refused such a copy. It is then not tried again with that peer."),
  TCP_EAGER_SENDS(
      Category.TCP, USER_DETAIL, Kind.COUNTER, "Messages that the rank sent eagerly over TCP."),
  TCP_EAGER_BYTES(
      Category.TCP, USER_DETAIL, Kind.AGGREGATE, "Bytes that the rank sent eagerly over TCP."),
  TCP_RENDEZVOUS_SENDS(
      Category.TCP,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that the rank sent by rendezvous over TCP."),
  TCP_RENDEZVOUS_BYTES(
      Category.TCP,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes that the rank sent by rendezvous over TCP."),
  TCP_ARRIVALS(
      Category.TCP,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that reached the rank over TCP, eagerly or by rendezvous."),
  TCP_ARRIVED_BYTES(
      Category.TCP,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes of the messages that reached the rank over TCP."),
  VERBS_EAGER_SENDS(
      Category.VERBS, USER_DETAIL, Kind.COUNTER, "Messages that the rank sent eagerly over verbs."),
  VERBS_EAGER_BYTES(
      Category.VERBS, USER_DETAIL, Kind.AGGREGATE, "Bytes that the rank sent eagerly over verbs."),
  VERBS_RENDEZVOUS_SENDS(
      Category.VERBS,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that the rank sent by rendezvous over verbs."),
  VERBS_RENDEZVOUS_BYTES(
      Category.VERBS,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes that the rank sent by rendezvous over verbs."),
  VERBS_ARRIVALS(
      Category.VERBS,
      USER_DETAIL,
      Kind.COUNTER,
      "Messages that reached the rank over verbs, eagerly or by rendezvous."),
  VERBS_ARRIVED_BYTES(
      Category.VERBS,
      USER_DETAIL,
      Kind.AGGREGATE,
      "Bytes of the messages that reached the rank over verbs."),
  EAGER_SENDS(
      Category.MESSAGING,
      USER_BASIC,
      Kind.COUNTER,
      "Messages sent whole, without waiting for their receive.",
      SELF_EAGER_SENDS,
      SHM_EAGER_SENDS,
      TCP_EAGER_SENDS,
      VERBS_EAGER_SENDS),
  EAGER_BYTES(
      Category.MESSAGING,
      USER_BASIC,
      Kind.AGGREGATE,
      "Bytes of the messages sent eagerly.",
      SELF_EAGER_BYTES,
      SHM_EAGER_BYTES,
      TCP_EAGER_BYTES,
      VERBS_EAGER_BYTES),
  RENDEZVOUS_SENDS(
      Category.MESSAGING,
      USER_BASIC,
      Kind.COUNTER,
      "Messages sent by rendezvous, whose data moves once their receive has matched.",
      SELF_RENDEZVOUS_SENDS,
      SHM_RENDEZVOUS_SENDS,
      TCP_RENDEZVOUS_SENDS,
      VERBS_RENDEZVOUS_SENDS),
  RENDEZVOUS_BYTES(
      Category.MESSAGING,
      USER_BASIC,
      Kind.AGGREGATE,
      "Bytes of the messages sent by rendezvous.",
      SELF_RENDEZVOUS_BYTES,
      SHM_RENDEZVOUS_BYTES,
      TCP_RENDEZVOUS_BYTES,
      VERBS_RENDEZVOUS_BYTES),
  ARRIVALS(
      Category.MESSAGING,
      USER_BASIC,
      Kind.COUNTER,
      "Messages that reached the rank, eagerly or by rendezvous.",
      SELF_ARRIVALS,
      SHM_ARRIVALS,
      TCP_ARRIVALS,
      VERBS_ARRIVALS),
  ARRIVED_BYTES(
      Category.MESSAGING,
      USER_BASIC,
      Kind.AGGREGATE,
      "Bytes of the messages that reached the rank.",
      SELF_ARRIVED_BYTES,
      SHM_ARRIVED_BYTES,
      TCP_ARRIVED_BYTES,
      VERBS_ARRIVED_BYTES),
  SENDS_OUT_OF_CREDIT(
      Category.MESSAGING,
      TUNER_BASIC,
      Kind.COUNTER,
      "Messages that went by rendezvous because the receiver held too many."),
  UNEXPECTED_MESSAGES(
      Category.MESSAGING, USER_DETAIL, Kind.COUNTER, "Messages that arrived before their receive."),
  UNEXPECTED_BYTES(
      Category.MESSAGING,
      USER_DETAIL,
      Kind.LEVEL,
      "Bytes now held for messages that arrived before their receive."),
  UNEXPECTED_QUEUE(
      Category.MESSAGING, USER_BASIC, Kind.LEVEL, "Messages that now wait for their receive."),
  UNEXPECTED_QUEUE_PEAK(
      Category.MESSAGING,
      USER_BASIC,
      Kind.HIGHWATERMARK,
      "The most messages that waited for their receives at once.",
      UNEXPECTED_QUEUE),
  POSTED_QUEUE(
      Category.MESSAGING, USER_BASIC, Kind.LEVEL, "Receives that now wait for their message."),
  SEND_QUEUE(
      Category.MESSAGING, USER_DETAIL, Kind.LEVEL, "Sends that now wait for room on their link."),
  WAIT_NANOS(
      Category.PROGRESS,
      USER_BASIC,
      Kind.TIMER,
      "Nanoseconds spent waiting in blocking calls, and moving messages meanwhile, summed over threads."),
  SLEEPS(Category.PROGRESS, TUNER_BASIC, Kind.COUNTER, "Times that a waiting rank went to sleep."),
  COLLECTIVES_BY_TWO_LEVEL("two-level"),
  COLLECTIVES_BY_DISSEMINATION("dissemination"),
  COLLECTIVES_BY_BINOMIAL("binomial"),
  COLLECTIVES_BY_LINEAR("linear"),
  COLLECTIVES_BY_PAIRWISE("pairwise"),
  COLLECTIVES_BY_RING("ring"),
  COLLECTIVES_BY_CHAIN("chain"),
  COLLECTIVES_BY_BRUCK("bruck"),
  COLLECTIVES_BY_RECURSIVE_DOUBLING("recursive-doubling"),
  COLLECTIVES_BY_HALVING_DOUBLING("halving-doubling"),
  COLLECTIVES_BY_SCATTER_ALLGATHER("scatter-allgather"),
  COLLECTIVES_BY_REDUCE_THEN_SCATTER("reduce-then-scatter"),
  COLLECTIVES_BY_SLOTTED("slotted"),
  COLLECTIVES_BY_SHARED_MEMORY("shared-memory"),
  SEGMENT_BYTES(
      Category.COLLECTIVES,
      TUNER_BASIC,
      Kind.LEVEL,
      "Bytes of the rank's own parts of the segments that collectives share in its pod."),
  SEGMENT_POSTED_BYTES(
      Category.COLLECTIVES,
      TUNER_BASIC,
      Kind.AGGREGATE,
      "Bytes that the rank's collectives copied into such segments."),
  SEGMENT_READ_BYTES(
      Category.COLLECTIVES,
      TUNER_BASIC,
      Kind.AGGREGATE,
      "Bytes that the rank's collectives copied or combined out of such segments."),
  SEGMENT_READ_LINES(
      Category.COLLECTIVES,
      TUNER_BASIC,
      Kind.COUNTER,
      "Cache lines that the rank read in such segments after another rank had written them."),
  COMM_SENDS(
      Category.COMMUNICATOR,
      USER_BASIC,
      Kind.COUNTER,
      "Point-to-point messages that the rank sent on the communicator."),
  COMM_SENT_BYTES(
      Category.COMMUNICATOR,
      USER_BASIC,
      Kind.AGGREGATE,
      "Bytes of the point-to-point messages that the rank sent on the communicator."),
  COMM_UNEXPECTED_QUEUE(
      Category.COMMUNICATOR,
      USER_DETAIL,
      Kind.LEVEL,
      "Point-to-point messages that now wait for their receive on the communicator."),
  COMM_POSTED_QUEUE(
      Category.COMMUNICATOR,
      USER_DETAIL,
      Kind.LEVEL,
      "Point-to-point receives that now wait for their message on the communicator."),
  COMM_COLLECTIVES(
      Category.COMMUNICATOR, USER_BASIC, Kind.COUNTER, "Collectives started on the communicator."),
  COMM_LAST_ALGORITHM(
      Category.COMMUNICATOR,
      TUNER_BASIC,
      Kind.STATE,
      "The algorithm of the collective that was last started on the communicator."),
  WINDOW_DIRECT_ACCESSES(
      Category.WINDOW,
      USER_BASIC,
      Kind.COUNTER,
      "Puts, gets and atomic operations that the rank made on the window by its own loads and stores."),
  WINDOW_DIRECT_BYTES(
      Category.WINDOW,
      USER_BASIC,
      Kind.AGGREGATE,
      "Bytes that the rank accessed in the window by its own loads and stores."),
  WINDOW_RDMA_ACCESSES(
      Category.WINDOW,
      USER_BASIC,
      Kind.COUNTER,
      "Puts, gets and atomic operations that the rank made on the window by RDMA reads and writes."),
  WINDOW_RDMA_BYTES(
      Category.WINDOW,
      USER_BASIC,
      Kind.AGGREGATE,
      "Bytes that the rank accessed in the window by RDMA reads and writes."),
  WINDOW_MESSAGE_ACCESSES(
      Category.WINDOW,
      USER_BASIC,
      Kind.COUNTER,
      "Puts, gets and atomic operations that the rank made on the window by messages that the target carries out."),
  WINDOW_MESSAGE_BYTES(
      Category.WINDOW,
      USER_BASIC,
      Kind.AGGREGATE,
      "Bytes that the rank accessed in the window by messages that the target carries out."),
  REFUSED_CONNECTIONS(
      Category.TRANSPORTS,
      USER_DETAIL,
      Kind.COUNTER,
      "Sockets closed because they did not prove that they belong to the job."),
  VERBS_CONNECTIONS(
      Category.VERBS, TUNER_DETAIL, Kind.COUNTER, "Peers reached over reliable connections."),
  VERBS_DATAGRAM_PEERS(
      Category.VERBS, TUNER_DETAIL, Kind.COUNTER, "Peers reached over unreliable datagrams."),
  VERBS_WORK_REQUESTS(
      Category.VERBS,
      MPIDEV_BASIC,
      Kind.COUNTER,
      "Sends, RDMA reads and RDMA writes given to a device."),
  VERBS_DOORBELLS(
      Category.VERBS,
      MPIDEV_BASIC,
      Kind.COUNTER,
      "Calls that gave a device one or more of those work requests."),
  VERBS_RECEIVE_POSTS(
      Category.VERBS,
      MPIDEV_BASIC,
      Kind.COUNTER,
      "Calls that gave used receive buffers back to a device."),
  VERBS_SIGNALLED_REQUESTS(
      Category.VERBS, MPIDEV_BASIC, Kind.COUNTER, "Work requests that asked for a completion."),
  VERBS_INLINE_REQUESTS(
      Category.VERBS,
      MPIDEV_BASIC,
      Kind.COUNTER,
      "Work requests that carried their data in themselves."),
  VERBS_FAST_PATH_FRAMES(
      Category.VERBS, TUNER_DETAIL, Kind.COUNTER, "Frames written straight into a peer's ring."),
  VERBS_READ_BYTES(
      Category.VERBS, TUNER_DETAIL, Kind.AGGREGATE, "Bytes of long messages fetched by RDMA read."),
  VERBS_WRITTEN_BYTES(
      Category.VERBS,
      TUNER_DETAIL,
      Kind.AGGREGATE,
      "Bytes of long messages delivered by RDMA write."),
  VERBS_COPIED_BYTES(
      Category.VERBS,
      TUNER_DETAIL,
      Kind.AGGREGATE,
      "Bytes that the verbs transport copied to or from its own buffers."),
  VERBS_REGISTRATIONS(
      Category.VERBS,
      TUNER_BASIC,
      Kind.COUNTER,
      "Times that a buffer of the program was registered."),
  VERBS_REGISTRATION_HITS(
      Category.VERBS,
      TUNER_BASIC,
      Kind.COUNTER,
      "Times that a buffer of the program was found registered."),
  VERBS_REGISTERED_BYTES(
      Category.VERBS, TUNER_BASIC, Kind.LEVEL, "Bytes of the program now registered."),
  VERBS_RETRANSMISSIONS(
      Category.VERBS, TUNER_DETAIL, Kind.COUNTER, "Datagrams that were sent again."),
  ;

  /** How a value behaves, by the standard's names for the classes of performance variable. */
  public enum Kind {
    /** One of some named alternatives. */
    STATE,
    /** How much of something is in use now. */
    LEVEL,
    /** The highest value of its one part, a level. */
    HIGHWATERMARK,
    /** A number of events. */
    COUNTER,
    /** A sum of the sizes of events. */
    AGGREGATE,
    /** Nanoseconds. It advances only while a tool has it started. */
    TIMER
  }

  private final Category category;
  private final Verbosity verbosity;
  private final Kind kind;
  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<Counter> parts;

  /** Counts the choices of one algorithm. */
  Counter(String algorithm) {
    this(
        Category.COLLECTIVES,
        TUNER_BASIC,
        Kind.COUNTER,
        "Collectives started with the algorithm `" + algorithm + "`.");
  }

  Counter(Category category, Verbosity verbosity, Kind kind, String description, Counter... parts) {
    this.category = category;
    this.verbosity = verbosity;
    this.kind = kind;
    this.description = description;
    this.parts = List.of(parts);
  }

  @Override
  public Category category() {
    return category;
  }

  @Override
  public Verbosity verbosity() {
    return verbosity;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String description() {
    return description;
  }

  /**
   * The counters from which this one follows. A total is summed when read, so it costs no store.
   */
  List<Counter> parts() {
    return parts;
  }
}

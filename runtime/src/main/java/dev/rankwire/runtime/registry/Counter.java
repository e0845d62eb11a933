package dev.rankwire.runtime.registry;

/** Every counter of the runtime. */
public enum Counter {
  EAGER_SENDS("Messages sent whole, without waiting for their receive."),
  RENDEZVOUS_SENDS("Messages announced by an envelope, and sent once their receive matched."),
  SENDS_OUT_OF_CREDIT("Messages that went by rendezvous because the receiver held too many."),
  UNEXPECTED_MESSAGES("Messages that arrived before their receive."),
  UNEXPECTED_BYTES("Bytes now held for messages that arrived before their receive."),
  SLEEPS("Times that a waiting rank went to sleep."),
  REFUSED_CONNECTIONS("Sockets closed because they did not prove that they belong to the job."),
  VERBS_CONNECTIONS("Peers reached over reliable connections."),
  VERBS_DATAGRAM_PEERS("Peers reached over unreliable datagrams."),
  VERBS_WORK_REQUESTS("Sends, RDMA reads and RDMA writes given to a device."),
  VERBS_SIGNALLED_REQUESTS("Work requests that asked for a completion."),
  VERBS_INLINE_REQUESTS("Work requests that carried their data in themselves."),
  VERBS_FAST_PATH_FRAMES("Frames written straight into a peer's ring."),
  VERBS_READ_BYTES("Bytes of long messages fetched by RDMA read."),
  VERBS_WRITTEN_BYTES("Bytes of long messages delivered by RDMA write."),
  VERBS_COPIED_BYTES("Bytes that the verbs transport copied to or from its own buffers."),
  VERBS_REGISTRATIONS("Times that a buffer of the program was registered."),
  VERBS_REGISTRATION_HITS("Times that a buffer of the program was found registered."),
  VERBS_REGISTERED_BYTES("Bytes of the program now registered, counted once for each rail."),
  VERBS_RETRANSMISSIONS("Datagrams that were sent again."),
  ;

  private final String description;

  Counter(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }
}

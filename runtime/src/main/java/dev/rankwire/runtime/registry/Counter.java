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
  ;

  private final String description;

  Counter(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }
}

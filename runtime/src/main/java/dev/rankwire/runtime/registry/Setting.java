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

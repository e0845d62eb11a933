package dev.rankwire.runtime.registry;

import java.util.List;

/** What a tool can be told of as it happens. None is on the path of a message. */
public enum Event implements Variable {
  COMMUNICATOR_CREATED("This rank has made a communicator.", "rank", "size"),
  COMMUNICATOR_REVOKED("This rank has revoked a communicator, or heard of that.", "rank", "size"),
  PEER_FAILED("This rank has learnt that another process has died.", "peer");

  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> elements;

  Event(String description, String... elements) {
    this.description = description;
    this.elements = List.of(elements);
  }

  /** The names of the numbers that come with it. */
  public List<String> elements() {
    return elements;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public Verbosity verbosity() {
    return Verbosity.USER_BASIC;
  }

  @Override
  public Category category() {
    return Category.MESSAGING;
  }
}

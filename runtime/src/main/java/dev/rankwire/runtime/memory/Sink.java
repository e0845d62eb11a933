package dev.rankwire.runtime.memory;

/**
 * A destination for a message that consumes the bytes instead of storing them. It cannot be read. A
 * receive is given one through {@link Region#wrapSink}.
 */
public interface Sink {
  /** Takes the range of the message that starts at {@code offset}, from native memory. */
  void accept(long offset, long fromAddress, long length);

  /**
   * Says that a transfer broke off after so many bytes, and that the message will come again from
   * its start. Those bytes must not be consumed twice.
   */
  void ignoreFirst(long bytes);
}

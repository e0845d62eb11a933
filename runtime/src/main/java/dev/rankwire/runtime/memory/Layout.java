package dev.rankwire.runtime.memory;

/**
 * Where the bytes of a message lie in a buffer when they are not one run: a derived datatype's copy
 * plan, repeated as often as the message needs. A range of the packed stream may start or end at
 * any byte.
 */
public interface Layout {
  /** Gathers a range of the stream to native memory, through {@link Region#readRaw}. */
  void pack(Region buffer, long streamOffset, long toAddress, long length);

  /** Scatters a range of the stream from native memory, through {@link Region#writeRaw}. */
  void unpack(Region buffer, long streamOffset, long fromAddress, long length);
}

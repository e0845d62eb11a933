package dev.rankwire.agent.process;

import dev.rankwire.pmi.protocol.ByteSource;

/** A descriptor's bytes, for a decoder that pulls them one at a time. */
public final class BufferedInput implements ByteSource {
  private final Descriptor descriptor;
  private final byte[] buffer;
  private int position;
  private int limit;

  public BufferedInput(Descriptor descriptor, int bytes) {
    this.descriptor = descriptor;
    buffer = new byte[bytes];
  }

  @Override
  public int next() {
    if (position == limit) {
      position = 0;
      limit = descriptor.read(buffer, 0, buffer.length);
    }
    return limit == 0 ? -1 : buffer[position++] & 0xff;
  }

  /** Whether bytes have been read from the descriptor that the decoder has yet to take. */
  public boolean hasMore() {
    return position < limit;
  }

  /** Whether the last read found the end. */
  public boolean hasEnded() {
    return limit == 0;
  }
}

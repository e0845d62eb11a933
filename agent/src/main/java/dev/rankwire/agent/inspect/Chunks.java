package dev.rankwire.agent.inspect;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * A stream whose end is part of it: pieces that each follow their length, and then a length of 0.
 * {@code pods/exec} cannot end a task's input alone, and a broken connection must not look like the
 * end of a file.
 */
public final class Chunks {
  private static final int MAX_BYTES = Short.MAX_VALUE;

  private Chunks() {}

  /** Passes each piece on as soon as it has been read. */
  public static void encode(InputStream from, OutputStream to) throws IOException {
    byte[] chunk = new byte[Short.BYTES + MAX_BYTES];
    int length;
    do {
      length = Math.max(0, from.read(chunk, Short.BYTES, MAX_BYTES));
      ByteBuffer.wrap(chunk).putShort((short) length);
      to.write(chunk, 0, Short.BYTES + length);
      to.flush();
    } while (length > 0);
  }

  /** Throws {@link java.io.EOFException} if {@code from} ends too soon. */
  public static void decode(InputStream from, OutputStream to) throws IOException {
    DataInputStream chunks = new DataInputStream(from);
    for (int length; (length = chunks.readUnsignedShort()) > 0; ) {
      byte[] chunk = new byte[length];
      chunks.readFully(chunk);
      to.write(chunk);
      to.flush();
    }
  }
}

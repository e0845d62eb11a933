package dev.rankwire.runtime.dynamic;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;

/**
 * The socket on which the leaders of two groups exchange bytes. It reads nothing beyond them, so a
 * socket that the program lent for a join is its own again afterwards.
 *
 * <pre>magic and version (4 bytes) | length (4) | bytes</pre>
 *
 * @param writesFirst false at one end if the bytes may be more than a socket buffers
 */
record LeaderConnection(Socket socket, boolean writesFirst) {
  private static final int MAGIC = 0x52574A31; // "RWJ1"

  /** The endpoint addresses of half a million ranks. */
  private static final int MAX_BYTES = 256 << 20;

  byte[] exchange(byte[] ours) throws IOException {
    return exchange(socket.getInputStream(), socket.getOutputStream(), writesFirst, ours);
  }

  static byte[] exchange(InputStream in, OutputStream out, boolean writesFirst, byte[] ours)
      throws IOException {
    if (writesFirst) {
      write(out, ours);
      return read(in);
    }
    byte[] theirs = read(in);
    write(out, ours);
    return theirs;
  }

  private static void write(OutputStream out, byte[] bytes) throws IOException {
    ByteBuffer message = ByteBuffer.allocate(2 * Integer.BYTES + bytes.length);
    out.write(message.putInt(MAGIC).putInt(bytes.length).put(bytes).array());
  }

  private static byte[] read(InputStream in) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(read(in, 2 * Integer.BYTES));
    int magic = header.getInt();
    int length = header.getInt();
    if (magic != MAGIC || length < 0 || length > MAX_BYTES) {
      throw new ProtocolException("the other end is not a Rankwire rank of this version");
    }
    return read(in, length);
  }

  private static byte[] read(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("the other end closed the connection");
    }
    return bytes;
  }
}

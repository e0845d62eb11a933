package dev.rankwire.capi;

import dev.rankwire.os.Sockets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A C program's socket as streams, which never close it. */
final class SocketStreams {
  private SocketStreams() {}

  static InputStream input(int socket) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
          // recv would wait for data that it is not asked to read.
          return 0;
        }
        int count = checked(socket, Sockets.recv(socket, into, offset, length));
        return count == 0 ? -1 : count;
      }
    };
  }

  static OutputStream output(int socket) {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int sent = 0; sent < length; ) {
          sent +=
              checked(
                  socket,
                  Sockets.send(socket, bytes, offset + sent, length - sent, Sockets.MSG_NOSIGNAL));
        }
      }
    };
  }

  private static int checked(int socket, int result) throws IOException {
    if (result < 0) {
      throw new IOException("descriptor " + socket + " is not a connected, blocking socket");
    }
    return result;
  }
}

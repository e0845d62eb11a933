package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.transport.JobSecret;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/**
 * How two ranks prove to each other that they hold the job's secret, without sending it.
 *
 * <pre>
 * caller -> callee   greeting: magic, version, own rank, other's rank (4 bytes each), 16 random bytes
 * callee -> caller   greeting, proof over both greetings
 * caller -> callee   proof over both greetings
 * </pre>
 *
 * Every part has a fixed length, so a stranger can make a rank read 64 bytes and no more.
 */
final class Handshake {
  /** Covers this handshake and all that ranks send after it. */
  static final int VERSION = 1;

  private static final int MAGIC = 0x52574952; // "RWIR"
  private static final int NONCE_BYTES = 16;
  private static final int GREETING_BYTES = 4 * Integer.BYTES + NONCE_BYTES;
  private static final byte[] BY_CALLER = {1};
  private static final byte[] BY_CALLEE = {2};

  private final JobSecret secret;
  private final int rank;
  private final int size;

  Handshake(JobSecret secret, int rank, int size) {
    this.secret = secret;
    this.rank = rank;
    this.size = size;
  }

  void call(Socket socket, int peer) throws IOException {
    byte[] ours = greeting(peer);
    socket.getOutputStream().write(ours);
    byte[] theirs = read(socket, GREETING_BYTES);
    if (senderOf(theirs) != peer) {
      throw new ProtocolException("another rank answered");
    }
    expect(socket, secret.prove(BY_CALLEE, ours, theirs));
    socket.getOutputStream().write(secret.prove(BY_CALLER, ours, theirs));
  }

  /** Returns the caller's rank. */
  int answer(Socket socket) throws IOException {
    byte[] theirs = read(socket, GREETING_BYTES);
    int peer = senderOf(theirs);
    byte[] ours = greeting(peer);
    socket.getOutputStream().write(ours);
    socket.getOutputStream().write(secret.prove(BY_CALLEE, theirs, ours));
    expect(socket, secret.prove(BY_CALLER, theirs, ours));
    return peer;
  }

  static byte[] read(Socket socket, int length) throws IOException {
    byte[] bytes = socket.getInputStream().readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("the other end closed the connection");
    }
    return bytes;
  }

  private byte[] greeting(int peer) {
    return ByteBuffer.allocate(GREETING_BYTES)
        .putInt(MAGIC)
        .putInt(VERSION)
        .putInt(rank)
        .putInt(peer)
        .put(JobSecret.randomBytes(NONCE_BYTES))
        .array();
  }

  private int senderOf(byte[] greeting) throws ProtocolException {
    ByteBuffer fields = ByteBuffer.wrap(greeting);
    if (fields.getInt() != MAGIC) {
      throw new ProtocolException("the other end is not a Rankwire rank");
    }
    int version = fields.getInt();
    if (version != VERSION) {
      throw new ProtocolException("the other end speaks version " + version + ", not " + VERSION);
    }
    int sender = fields.getInt();
    if (sender < 0 || sender >= size || sender == rank || fields.getInt() != rank) {
      throw new ProtocolException("the other end belongs to another job");
    }
    return sender;
  }

  private static void expect(Socket socket, byte[] proof) throws IOException {
    if (!MessageDigest.isEqual(proof, read(socket, proof.length))) {
      throw new ProtocolException("the other end belongs to another job or attempt");
    }
  }
}

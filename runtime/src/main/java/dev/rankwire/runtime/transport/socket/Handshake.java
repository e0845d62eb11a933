package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.transport.JobSecret;
import dev.rankwire.runtime.transport.RemoteGroups;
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
 * caller -> callee   greeting: magic, version, own rank, other's rank (4 bytes each),
 *                    own process group (8), 16 random bytes
 * callee -> caller   greeting, proof over both greetings
 * caller -> callee   proof over both greetings
 * </pre>
 *
 * Every part has a fixed length, so a stranger can make a rank read 72 bytes and no more. Ranks of
 * different process groups prove the secret that they got when they met.
 */
final class Handshake {
  /** Covers this handshake and all that ranks send after it. */
  static final int VERSION = 1;

  private static final int MAGIC = 0x52574952; // "RWIR"
  private static final int NONCE_BYTES = 16;
  private static final int GREETING_BYTES = 4 * Integer.BYTES + Long.BYTES + NONCE_BYTES;
  private static final byte[] BY_CALLER = {1};
  private static final byte[] BY_CALLEE = {2};

  private final JobSecret secret;
  private final int rank;
  private final RemoteGroups guests;

  Handshake(JobSecret secret, int rank, int size) {
    this(secret, rank, new RemoteGroups(size));
  }

  Handshake(JobSecret secret, int rank, RemoteGroups guests) {
    this.secret = secret;
    this.rank = rank;
    this.guests = guests;
  }

  void call(Socket socket, int peer) throws IOException {
    byte[] ours = greeting(peer);
    socket.getOutputStream().write(ours);
    byte[] theirs = read(socket, GREETING_BYTES);
    if (senderOf(theirs) != peer) {
      throw new ProtocolException("another rank answered");
    }
    expect(socket, secretWith(peer).prove(BY_CALLEE, ours, theirs));
    socket.getOutputStream().write(secretWith(peer).prove(BY_CALLER, ours, theirs));
  }

  /** Returns the caller's number as a peer. */
  int answer(Socket socket) throws IOException {
    byte[] theirs = read(socket, GREETING_BYTES);
    int peer = senderOf(theirs);
    byte[] ours = greeting(peer);
    socket.getOutputStream().write(ours);
    socket.getOutputStream().write(secretWith(peer).prove(BY_CALLEE, theirs, ours));
    expect(socket, secretWith(peer).prove(BY_CALLER, theirs, ours));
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
        .putInt(guests.includes(peer) ? guests.addressOf(peer).rank() : peer)
        .putLong(secret.group())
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
    int receiver = fields.getInt();
    int peer = guests.find(fields.getLong(), sender);
    if (peer == RemoteGroups.UNKNOWN && sender >= 0 && sender != rank && !guests.includes(sender)) {
      peer = sender; // The proof will tell whether it is of this group.
    }
    if (peer == RemoteGroups.UNKNOWN || receiver != rank) {
      throw new ProtocolException("the other end belongs to another job");
    }
    return peer;
  }

  private JobSecret secretWith(int peer) {
    return guests.includes(peer) ? guests.secretWith(peer) : secret;
  }

  private static void expect(Socket socket, byte[] proof) throws IOException {
    if (!MessageDigest.isEqual(proof, read(socket, proof.length))) {
      throw new ProtocolException("the other end belongs to another job or attempt");
    }
  }
}

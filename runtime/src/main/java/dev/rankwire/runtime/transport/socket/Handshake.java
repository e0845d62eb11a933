package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.transport.HmacKey;
import dev.rankwire.runtime.transport.JobSecret;
import dev.rankwire.runtime.transport.RemoteGroups;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;

/**
 * Mutual authentication of two ranks: each proves that it holds the job's secret, without sending
 * it.
 *
 * <pre>
 * client -> server   greeting: magic, version, own rank, other's rank (4 bytes each),
 *                    own process group (8), 16 random bytes
 * server -> client   greeting, HMAC over both greetings
 * client -> server   HMAC over both greetings
 * </pre>
 *
 * Every part has a fixed length, so an unauthenticated client can make a rank read 72 bytes and no
 * more. Ranks of different process groups use {@link RemoteGroups#keySharedWith}.
 */
final class Handshake {
  /** Covers this handshake and all that ranks send after it. */
  static final int VERSION = 1;

  private static final int MAGIC = 0x52574952; // "RWIR"
  private static final int NONCE_BYTES = 16;
  private static final int GREETING_BYTES = 4 * Integer.BYTES + Long.BYTES + NONCE_BYTES;
  private static final byte[] BY_CLIENT = {1};
  private static final byte[] BY_SERVER = {2};

  private final JobSecret secret;
  private final int rank;
  private final RemoteGroups remoteGroups;

  Handshake(JobSecret secret, int rank, int size) {
    this(secret, rank, new RemoteGroups(size));
  }

  Handshake(JobSecret secret, int rank, RemoteGroups remoteGroups) {
    this.secret = secret;
    this.rank = rank;
    this.remoteGroups = remoteGroups;
  }

  void asClient(Socket socket, int peer) throws IOException {
    byte[] ours = greeting(peer);
    socket.getOutputStream().write(ours);
    byte[] theirs = read(socket, GREETING_BYTES);
    if (senderOf(theirs) != peer) {
      throw new ProtocolException("another rank answered");
    }
    expect(socket, keyFor(peer).mac(BY_SERVER, ours, theirs));
    socket.getOutputStream().write(keyFor(peer).mac(BY_CLIENT, ours, theirs));
  }

  /** Returns the client's peer number. */
  int asServer(Socket socket) throws IOException {
    byte[] theirs = read(socket, GREETING_BYTES);
    int peer = senderOf(theirs);
    byte[] ours = greeting(peer);
    socket.getOutputStream().write(ours);
    socket.getOutputStream().write(keyFor(peer).mac(BY_SERVER, theirs, ours));
    expect(socket, keyFor(peer).mac(BY_CLIENT, theirs, ours));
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
    // Unlike KernelRandom, this needs no free descriptor, and the HMAC loads the providers anyway.
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    return ByteBuffer.allocate(GREETING_BYTES)
        .putInt(MAGIC)
        .putInt(VERSION)
        .putInt(rank)
        .putInt(remoteGroups.includes(peer) ? remoteGroups.addressOf(peer).rank() : peer)
        .putLong(secret.group())
        .put(nonce)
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
    int peer = remoteGroups.find(fields.getLong(), sender);
    if (peer == RemoteGroups.UNKNOWN
        && sender >= 0
        && sender != rank
        && !remoteGroups.includes(sender)) {
      peer = sender; // The HMAC will tell whether it is of this group.
    }
    if (peer == RemoteGroups.UNKNOWN || receiver != rank) {
      throw new ProtocolException("the other end belongs to another job");
    }
    return peer;
  }

  private HmacKey keyFor(int peer) {
    return remoteGroups.includes(peer) ? remoteGroups.keySharedWith(peer) : secret.key();
  }

  private static void expect(Socket socket, byte[] mac) throws IOException {
    if (!MessageDigest.isEqual(mac, read(socket, mac.length))) {
      throw new ProtocolException("the other end belongs to another job or attempt");
    }
  }
}

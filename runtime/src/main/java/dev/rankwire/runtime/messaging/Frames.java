package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;

/**
 * What messaging puts in a frame's three words.
 *
 * <pre>
 * word 0:  byte order (2 bits) | kind (6) | transfer id (24) | context (32)
 *
 * kind             id of     word 1        word 2             payload
 * EAGER            (digest)  match bits    -                  the message
 * RTS              send      match bits    message size       the send buffer's descriptor, if any
 * CTS              send      receive's id  bytes wanted       the receive buffer's, if any
 * DATA             receive   -             offset             a fragment of the message
 * WRITE_FIN        receive   -             -                  -
 * READ_FIN         send      -             -                  -
 * CREDIT           -         -             bytes freed        -
 * CANCEL           send      -             -                  -
 * CANCEL_ACK       send      -             -                  -
 * CONTROL_MESSAGE  -         context       its whole size     a fragment of it
 * REVOKED          send      -             -                  -
 * ERROR            -         match bits    -                  -
 * WITHDRAW         send      -             -                  -
 * WITHDRAW_ACK     send      -             -                  -
 * CREDIT_WINDOW    -         -             credit in all      -
 * MATCH_QUERY      query     match bits    see MatchQueries   -
 * MATCH_REPLY      query     -             1 if never         -
 * </pre>
 *
 * The byte order is that of the values in an EAGER or RTS, and 0 in any other frame.
 *
 * <p>A collective's message carries a digest of its call, and an object's one of its count: in
 * place of an id if it is eager, and otherwise above the 42 bits of its size.
 */
final class Frames {
  static final int EAGER = 1;

  /** Request to send: begins a {@link Rendezvous}. */
  static final int RTS = 2;

  /** Clear to send: a receive has matched the RTS, and the sender is to move the data. */
  static final int CTS = 3;

  static final int DATA = 4;

  /** The sender has written all the data into the receiver's buffer. */
  static final int WRITE_FIN = 5;

  /** The receiver has read all that it wants of the sender's buffer. */
  static final int READ_FIN = 6;

  static final int CREDIT = 7;

  /** Asks the receiver to drop an RTS that no receive has matched. */
  static final int CANCEL = 8;

  static final int CANCEL_ACK = 9;
  static final int CONTROL_MESSAGE = 10;

  /** The receiver has dropped an RTS because its context is revoked. */
  static final int REVOKED = 11;

  /** Matches a receive and fails it: see {@link Messenger#sendError}. */
  static final int ERROR = 12;

  /**
   * Asks the receiver not to use the descriptor of an RTS: see {@link Messenger#withdrawBuffer}.
   */
  static final int WITHDRAW = 13;

  static final int WITHDRAW_ACK = 14;

  /** The rank that sends it has less room for unexpected messages than the default. */
  static final int CREDIT_WINDOW = 20;

  static final int MATCH_QUERY = 21;
  static final int MATCH_REPLY = 22;

  /** Every link takes this much in one frame. */
  static final int SHORT_BYTES = 1024;

  static final int MAX_ID = (1 << 24) - 1;

  private static final int SIZE_BITS = 42;
  private static final int ORDER_SHIFT = Long.SIZE - ValueOrder.BITS;

  private Frames() {}

  /** Word 2 of an RTS. */
  static long sizeAndDigest(long size, int digest) {
    return (long) digest << SIZE_BITS | size;
  }

  static long size(int context, long word2) {
    return word2 - sizeAndDigest(0, digest(context, word2));
  }

  /**
   * Only collectives have odd contexts. The program's own messages may be of any size below 2^62,
   * so one that has a digest sets its highest bit.
   */
  static int digest(int context, long word2) {
    int digest = (int) (word2 >>> SIZE_BITS);
    return (context & 1) == 0 && digest < Messenger.PROGRAM_DIGEST ? 0 : digest;
  }

  static long header(int kind, int id, int context) {
    return (long) kind << 56 | (long) id << 32 | Integer.toUnsignedLong(context);
  }

  /** Word 0 of a message, whose bytes are those of {@code data}. */
  static long header(int kind, int id, int context, Region data) {
    return (long) data.order().code() << ORDER_SHIFT | header(kind, id, context);
  }

  static ValueOrder order(long word0) {
    return ValueOrder.of((int) (word0 >>> ORDER_SHIFT));
  }

  static int kind(long word0) {
    return (int) (word0 >>> 56) & (0xFF >>> ValueOrder.BITS);
  }

  static int id(long word0) {
    return (int) (word0 >>> 32) & MAX_ID;
  }

  static int context(long word0) {
    return (int) word0;
  }
}

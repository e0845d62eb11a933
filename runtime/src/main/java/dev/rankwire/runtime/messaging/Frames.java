package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;

/**
 * What messaging puts in a frame's three words.
 *
 * <pre>
 * word 0:  byte order (2 bits) | kind (6) | transfer id (24) | context (32)
 *
 * kind       id of     word 1         word 2        payload
 * EAGER      (digest)  source | tag   -             the message
 * ENVELOPE   send      source | tag   message size  the sender's offer, if any
 * GRANT      send      receive's id   bytes wanted  the receiver's invitation, if any
 * DATA       receive   -              offset        a piece of the message
 * PUSHED     receive   -              -             -
 * PULLED     send      -              -             -
 * CREDIT     -         -              bytes freed   -
 * RECALL     send      -              -             -
 * RECALLED   send      -              -             -
 * NOTICE     -         context        notice's size a piece of the notice
 * REFUSED    send      -              -             -
 * WITHHELD   -         source | tag   -             -
 * RETRACT    send      -              -             -
 * RETRACTED  send      -              -             -
 * WINDOW     -         -              credit in all -
 * INQUIRY    inquiry   source | tag   see Inquiries -
 * ANSWER     inquiry   -              1 if never    -
 * </pre>
 *
 * The byte order is that of the values in an EAGER or ENVELOPE, and 0 in any other frame.
 *
 * <p>A collective's message carries a digest of its call: in place of an id if it is eager, and
 * otherwise above the 42 bits of its size.
 */
public final class Frames {
  public static final int EAGER = 1;
  public static final int RTS = 2;
  public static final int CTS = 3;
  public static final int DATA = 4;
  public static final int WRITE_FIN = 5;
  public static final int READ_FIN = 6;
  static final int CREDIT = 7;
  public static final int CANCEL = 8;
  static final int CANCEL_ACK = 9;
  static final int CONTROL_MESSAGE = 10;
  static final int REVOKED = 11;
  static final int ERROR = 12;
  public static final int WITHDRAW = 13;
  static final int WITHDRAW_ACK = 14;
  public static final int CREDIT_WINDOW = 20;
  static final int MATCH_QUERY = 21;
  static final int MATCH_REPLY = 22;

  /** Every link takes this much in one frame. */
  public static final int SHORT_BYTES = 1024;

  public static final int MAX_ID = (1 << 24) - 1;

  private static final int SIZE_BITS = 42;
  private static final int ORDER_SHIFT = Long.SIZE - ValueOrder.BITS;

  private Frames() {}

  /** An envelope's word 2. */
  static long sized(long size, int digest) {
    return (long) digest << SIZE_BITS | size;
  }

  static long size(int context, long word2) {
    return word2 - sized(0, digest(context, word2));
  }

  /** Only collectives have odd contexts. The program's own messages may be of any size. */
  static int digest(int context, long word2) {
    return (context & 1) == 0 ? 0 : (int) (word2 >>> SIZE_BITS);
  }

  public static long header(int kind, int id, int context) {
    return (long) kind << 56 | (long) id << 32 | Integer.toUnsignedLong(context);
  }

  /** The head of a message, whose bytes are those of {@code data}. */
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

  public static long label(int source, int tag) {
    return (long) source << 32 | Integer.toUnsignedLong(tag);
  }

  public static int source(long label) {
    return (int) (label >> 32);
  }

  public static int tag(long label) {
    return (int) label;
  }
}

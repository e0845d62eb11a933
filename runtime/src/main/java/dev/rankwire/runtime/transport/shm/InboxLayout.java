package dev.rankwire.runtime.transport.shm;

/**
 * One rank's inbox, which all ranks of its pod write and only it reads. Its size does not depend on
 * their number, and an idle poll reads one word.
 *
 * <pre>
 * IDENTITY   the token that the owner published; zero once it has closed
 * SLEEPING   1 while the owner waits on this word as a futex
 * TIMEOUT    how long it waits at most, as a timespec              written by the owner
 * TAIL       cells claimed (32 bits) | data lines claimed (32)     written by senders
 * HEAD       cells freed (32 bits)   | data lines freed (32)       written by the owner
 * COPY       half of a long message, for its sender to copy        see CooperativeCopy
 * CELLS      a ring of cache lines:  flag | word 0 | word 1 | word 2 | 32 bytes of payload
 * DATA       a ring of cache lines, for payloads that do not fit their cell
 * SENDERS    for each rank that has attached:  pid | descriptor | token    of its own inbox
 * INTENTS    for each rank:  the cell that it last set out to claim, or zero
 *
 * flag       cell number + 1 (32 bits) | sender's index in the pod (12) | payload length (20)
 * </pre>
 *
 * <p>Counters wrap. A payload never wraps: its sender skips to the ring's start. One in DATA has
 * the number of its first line in the cell, so that the owner can skip a cell that was never
 * published. A cell's first word is only ever a flag, so old bytes cannot be mistaken for a new
 * frame, and no cell needs clearing.
 */
final class InboxLayout {
  static final int LINE = 64;

  // Two lines apart, because processors fetch lines in pairs.
  static final long IDENTITY = 0;
  static final long SLEEPING = 2 * LINE;
  static final long TIMEOUT = 3 * LINE;
  static final long TAIL = 4 * LINE;
  static final long HEAD = 6 * LINE;
  static final long COPY = 8 * LINE;

  static final int CELL_COUNT = 1024;

  /** Large, because writing a line costs most while the reader's caches still hold it. */
  static final int DATA_LINES = 8 * 1024 * 1024 / LINE;

  static final long WORD_0 = 8;
  static final long WORD_1 = 16;
  static final long WORD_2 = 24;
  static final long INLINE_PAYLOAD = 32;

  static final int MAX_PAYLOAD = 16 * 1024;
  static final int MAX_SENDERS = 1 << 12;

  private static final long CELLS = 4096;
  private static final long DATA = CELLS + (long) CELL_COUNT * LINE;
  private static final int LENGTH_BITS = 20;

  private static final long SENDERS = DATA + (long) DATA_LINES * LINE;
  private static final long INTENTS = SENDERS + (long) MAX_SENDERS * InboxAddress.BYTES;
  static final long BYTES = INTENTS + (long) MAX_SENDERS * 2 * LINE;

  private InboxLayout() {}

  static long senderOffset(int sender) {
    return SENDERS + (long) sender * InboxAddress.BYTES;
  }

  /** Each has lines of its own, which stay in its sender's cache. */
  static long intentOffset(int sender) {
    return INTENTS + (long) sender * 2 * LINE;
  }

  static long intent(int cell) {
    return position(cell, 1);
  }

  static long cellOffset(int cell) {
    return CELLS + (long) (cell & (CELL_COUNT - 1)) * LINE;
  }

  static long dataOffset(int line) {
    return DATA + (long) (line & (DATA_LINES - 1)) * LINE;
  }

  /** The data lines that a payload takes: none if it fits its cell. */
  static int linesFor(int length) {
    return length <= LINE - INLINE_PAYLOAD ? 0 : (length + LINE - 1) / LINE;
  }

  /** The first line of a payload that comes after {@code used} lines. */
  static int place(int used, int lines) {
    int untilEnd = DATA_LINES - (used & (DATA_LINES - 1));
    return lines <= untilEnd ? used : used + untilEnd;
  }

  static long position(int cells, int lines) {
    return (long) cells << 32 | Integer.toUnsignedLong(lines);
  }

  static int cellsOf(long position) {
    return (int) (position >>> 32);
  }

  static int linesOf(long position) {
    return (int) position;
  }

  static long flag(int cell, int sender, int length) {
    return position(cell + 1, sender << LENGTH_BITS | length);
  }

  static boolean isFlagOf(long flag, int cell) {
    return cellsOf(flag) == cell + 1;
  }

  static int senderOf(long flag) {
    return (int) flag >>> LENGTH_BITS;
  }

  static int lengthOf(long flag) {
    return (int) flag & ((1 << LENGTH_BITS) - 1);
  }
}

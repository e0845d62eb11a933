package dev.rankwire.runtime.transport.shm;

/**
 * One rank's inbox, which only it reads. Each sender has a ring of its own there, so senders share
 * no cache line, and one that stops in the middle of a frame holds up no other.
 *
 * <pre>
 * IDENTITY   the token that the owner published; zero once it has closed
 * SLEEPING   1 while the owner waits on RUNG as a futex            written by the owner
 * TIMEOUT    how long it waits at most, as a timespec              written by the owner
 * RUNG       1 once a sender has set its bit in DOORBELLS
 * COPY       half of a long message, for its sender to copy        see CooperativeCopy
 * DOORBELLS  a bit for each sender, which asks the owner to poll its ring
 * SENDERS    for each sender:  pid | descriptor | token            of its own inbox
 * RINGS      for each sender:
 *   HEAD     cells freed (32 bits) | data bytes freed (32)         written by the owner
 *   POLLED   1 while the owner polls this ring unasked             written by the owner
 *   CELLS    a ring of cache lines:  flag | word 0 | word 1 | word 2 | 32 bytes of payload
 *   DATA     a ring of cache lines, for payloads that do not fit their cell
 *
 * flag       cell number + 1 (32 bits) | payload length (32)
 * </pre>
 *
 * <p>Counters wrap. A payload does not: it runs on into spare lines behind DATA. A cell's first
 * word is only ever a flag, so old bytes cannot be mistaken for a new frame, and no cell needs
 * clearing. The kernel gives a ring memory only as it is used.
 *
 * @param senders how many rings it has
 * @param cells the length of each CELLS, a power of two
 * @param dataBytes the size of each DATA, a power of two
 */
record InboxLayout(int senders, int cells, int dataBytes) {
  static final int LINE = 64;

  // Two lines apart, because processors fetch lines in pairs.
  static final long IDENTITY = 0;
  static final long SLEEPING = 2 * LINE;
  static final long TIMEOUT = 3 * LINE;
  static final long RUNG = 4 * LINE;
  static final long COPY = 8 * LINE;
  static final long DOORBELLS = 10 * LINE;

  // In a ring.
  static final long HEAD = 0;
  static final long POLLED = 8;
  static final long CELLS = 2 * LINE;

  // In a cell.
  static final long WORD_0 = 8;
  static final long WORD_1 = 16;
  static final long WORD_2 = 24;
  static final int INLINE_PAYLOAD = 32;

  static final int MAX_INLINE = LINE - INLINE_PAYLOAD;
  static final int MAX_PAYLOAD = 16 * 1024;
  static final int MAX_SENDERS = 1 << 12;

  /** Ranks of other process groups come and go, so their number cannot decide their rings' size. */
  static final InboxLayout FOR_REMOTE_GROUPS = of(MAX_SENDERS, 256 * 1024);

  private static final int PAGE = 4096;
  private static final long SENDERS = PAGE;

  /** Large, because writing a line costs most while the reader's caches still hold it. */
  private static final int DATA_BYTES_OF_POD = 8 * 1024 * 1024;

  /** The other ranks of the pod divide a constant amount of memory, down to two frames each. */
  static InboxLayout forPod(int ranks) {
    int share = Integer.highestOneBit(DATA_BYTES_OF_POD / Math.max(1, ranks - 1));
    return of(ranks, Math.max(2 * MAX_PAYLOAD, share));
  }

  private static InboxLayout of(int senders, int dataBytes) {
    return new InboxLayout(senders, Math.clamp(dataBytes / 512, 64, 1024), dataBytes);
  }

  long bytes() {
    return ringOffset(senders);
  }

  static long senderOffset(int sender) {
    return SENDERS + (long) sender * InboxAddress.BYTES;
  }

  /** The word of DOORBELLS in which a sender has bit {@code sender % 64}. */
  static long doorbellOffset(int sender) {
    return DOORBELLS + (long) (sender / Long.SIZE) * Long.BYTES;
  }

  long ringOffset(int sender) {
    return inPages(senderOffset(senders)) + sender * ringBytes();
  }

  long ringBytes() {
    return inPages(dataOffset() + dataBytes + MAX_PAYLOAD);
  }

  /** Where DATA starts in a ring. */
  long dataOffset() {
    return CELLS + (long) cells * LINE;
  }

  /** What a payload that does not fit its cell takes of DATA. */
  static int inLines(int length) {
    return (length + LINE - 1) & -LINE;
  }

  private static long inPages(long bytes) {
    return (bytes + PAGE - 1) & -PAGE;
  }
}

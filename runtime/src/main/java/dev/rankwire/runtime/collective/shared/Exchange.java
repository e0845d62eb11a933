package dev.rankwire.runtime.collective.shared;

import static dev.rankwire.runtime.collective.shared.SegmentLayout.BLOCK_SIZE;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.LINE;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.PAYLOAD;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.SIGNATURE;

import dev.rankwire.runtime.collective.plan.Mismatch;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.profile.Profiler;
import dev.rankwire.runtime.reduction.Combiner;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import org.jspecify.annotations.Nullable;

/**
 * The one primitive under every collective in shared memory. Round by round, a member copies a
 * piece of its data into a cell of its own, and copies or combines its sources' pieces out of
 * theirs. So each byte is copied in once, however many members read it. Nothing here blocks.
 *
 * <p>A member reads a round only after it has posted it, unless it relays. So a block that it sends
 * may be the one that it receives into.
 */
final class Exchange {
  /** On the stack of a reduction, this member's own operand. All else is a place in the segment. */
  private static final long OWN = -1;

  /** The one block that it posts is at its own index. Personal blocks are at their readers'. */
  final Region[] sent;

  /** At each source's index. A reduction's result, and what it relays, are at its own. */
  final Region[] received;

  private final Segment segment;
  private final Team team;
  private final Combiner combiner;
  private final Registry registry;
  private final int me;
  private final long cellBytes;
  private final long pieceStride;
  private final long pieceBytes;
  private final long start;
  private final Region memory;
  private final long scratch;
  private final long[] stack = new long[Integer.SIZE];

  private int digest;
  private int orderCode;

  private Role role;
  private @Nullable Reduction reduction;
  private boolean inPlace;

  /** How far apart the readers' pieces lie in a cell: 0 if all read the same. */
  private long stride;

  private long bytesPerRound;

  private long end;
  private long firstRound;
  private long postRound;
  private long postAt;
  private long readRound;
  private long readAt;

  /** The sources that it has seen in {@link #readRound}. */
  private int arrived;

  private int awaited;

  /** The cell whose post it has stopped for, if that is all it waits for, and otherwise 0. */
  private long awaitedCell;

  private long bytesPosted;
  private long bytesRead;
  private long linesRead;

  Exchange(
      long start,
      SegmentLayout layout,
      Segment segment,
      Team team,
      Combiner combiner,
      Registry registry) {
    this.start = start;
    this.segment = segment;
    this.team = team;
    this.combiner = combiner;
    this.registry = registry;
    me = team.me();
    cellBytes = layout.cellBytes();
    pieceStride = layout.pieceStride();
    pieceBytes = layout.pieceBytes();
    memory = new Region().wrapNative(start, layout.bytes());
    scratch = layout.part(me) + layout.scratch();
    role = Role.copying(Role.NOBODY, Role.NOBODY);
    sent = new Region[team.size()];
    received = new Region[team.size()];
    for (int member = 0; member < team.size(); member++) {
      sent[member] = new Region();
      received[member] = new Region();
    }
  }

  /** The exchanges that follow belong to this call. */
  void enter(long call, int argumentDigest) {
    readRound = Segment.firstRoundOf(call);
    digest = argumentDigest;
  }

  ValueOrder order() {
    return ValueOrder.of(orderCode);
  }

  void setOrder(ValueOrder order) {
    orderCode = order.code();
  }

  /**
   * Starts an exchange of the blocks in {@link #sent} and {@link #received}.
   *
   * @param personal whether each reader gets a block of its own
   * @param longestBlock must be the same on all members, unless this is the call's last exchange
   */
  void begin(Role newRole, boolean personal, long longestBlock) {
    role = newRole;
    stride = personal ? pieceStride : 0;
    // At least 1, so that even a segment with no room for data has one round.
    bytesPerRound = Math.max(personal ? pieceBytes : cellBytes, 1);
    end = Math.max(longestBlock, 1);
    firstRound = readRound;
    postRound = readRound;
    postAt = 0;
    readAt = 0;
    arrived = 0;
    awaitedCell = 0;
  }

  /** After {@link #begin}, for a role that combines. In place, the own operand is the result's. */
  void combineWith(Reduction operation, boolean operandInPlace) {
    reduction = operation;
    inPlace = operandInPlace;
    if (end > bytesPerRound) {
      bytesPerRound -= bytesPerRound % operation.unitBytes();
    }
  }

  /**
   * Goes on until it would have to wait, and returns whether it posted or read a whole round.
   *
   * @throws dev.rankwire.runtime.error.MpiFailure if a source's arguments differ
   */
  boolean advance() {
    long before = postAt + readAt;
    awaitedCell = 0;
    while ((postAt < postLimit() && post()) || (readAt < (role.relays ? end : postAt) && read())) {}
    return postAt + readAt != before;
  }

  /** True only if {@link #advance} would do nothing. It costs one load. */
  boolean isStuck() {
    return awaitedCell != 0 && !segment.isPosted(awaitedCell, readRound);
  }

  boolean isDone() {
    return Math.min(postAt, readAt) >= end;
  }

  /** The member that {@link #advance} stopped for. */
  int awaited() {
    return awaited;
  }

  /** Adds to the rank's counters what has moved since the last call. */
  void count() {
    registry.add(Counter.SEGMENT_POSTED_BYTES, bytesPosted);
    registry.add(Counter.SEGMENT_READ_BYTES, bytesRead);
    registry.add(Counter.SEGMENT_READ_LINES, linesRead + segment.takePositionsRead());
    bytesPosted = 0;
    bytesRead = 0;
    linesRead = 0;
  }

  /** Only {@code --profile} calls this, by a probe that it adds to the end of {@link #begin}. */
  void recordTraffic() {
    for (int reader : role.readers) {
      Profiler.sent(blockFor(reader), team.communicator(), team.rankOf(reader));
    }
  }

  private Region blockFor(int reader) {
    return role.relays ? received[me] : sent[stride == 0 ? me : reader];
  }

  private long postLimit() {
    return role.relays ? readAt : end;
  }

  @CompilationRoot
  private boolean post() {
    int[] readers = role.readers;
    if (readers.length > 0) {
      awaited = segment.lateReader(postRound);
      if (awaited != Segment.NONE) {
        return false;
      }
      long cell = segment.cell(me, postRound);
      // The first piece shares the line that readers poll, so it is written last.
      for (int i = stride == 0 ? 0 : readers.length - 1; i >= 0; i--) {
        Region block = blockFor(readers[i]);
        long length = lengthAt(postAt, block.size());
        // A reader looks at no piece after its block's last.
        if (length > 0 || postAt == 0) {
          block.read(postAt, cell + i * stride + PAYLOAD, length);
          NativeMemory.putLong(cell + i * stride + BLOCK_SIZE, block.size());
          bytesPosted += length;
        }
      }
      NativeMemory.putLong(cell + SIGNATURE, signature());
      segment.post(postRound, readers);
    }
    postRound++;
    postAt += bytesPerRound;
    return true;
  }

  @CompilationRoot
  private boolean read() {
    int[] sources = role.sources;
    boolean combines = role.merges.length > 0;
    for (; arrived < sources.length; arrived++) {
      int source = sources[arrived];
      Region target = received[combines ? me : source];
      long length = lengthAt(readAt, target.size());
      if (source == me) {
        if (!combines) {
          combiner.copy(sent[me], readAt, target, readAt, length);
        }
      } else if (length > 0 || readAt == 0) {
        long cell = segment.cell(source, readRound);
        if (!segment.isPosted(cell, readRound)) {
          awaited = source;
          awaitedCell = postAt < postLimit() ? 0 : cell;
          return false;
        }
        long piece = accept(source, cell, target.size(), length);
        if (!combines) {
          target.write(readAt, piece + PAYLOAD, length);
        }
      }
    }
    if (combines && reduction != null) {
      combine(reduction, lengthAt(readAt, received[me].size()));
    }
    arrived = 0;
    readAt += bytesPerRound;
    segment.moveTo(++readRound);
    return true;
  }

  /** Checks a source's post, and returns where this member's piece starts. */
  private long accept(int source, long cell, long expected, long length) {
    long piece = cell + pieceOffset(source);
    if (NativeMemory.getLong(cell + SIGNATURE) != signature()
        || NativeMemory.getLong(piece + BLOCK_SIZE) != expected) {
      reconcile(source, cell, piece, expected);
    }
    segment.hasReached(source, firstRound);
    bytesRead += length;
    linesRead += (PAYLOAD + length + LINE - 1) / LINE + Long.signum(piece - cell);
    return piece;
  }

  /** Throws, unless the post differs only in a byte order that goes with this member's. */
  private void reconcile(int source, long cell, long piece, long expected) {
    long signature = NativeMemory.getLong(cell + SIGNATURE);
    boolean sameDigest = signature >>> ValueOrder.BITS == digest;
    // With other arguments the source may have written the first piece alone.
    long size = NativeMemory.getLong((sameDigest ? piece : cell) + BLOCK_SIZE);
    if (size != expected) {
      throw Mismatch.ofSize(team.rankOf(source), size, expected);
    } else if (!sameDigest) {
      throw Mismatch.ofDigest(team.rankOf(source));
    } else if (size > 0) {
      setOrder(order().and(ValueOrder.of((int) signature)));
      if (order() == ValueOrder.MIXED) {
        throw Mismatch.ofByteOrder();
      }
    }
  }

  @CompilationRoot
  private void combine(Reduction operation, long length) {
    int[] sources = role.sources;
    Region result = received[me];
    Region own = inPlace ? result : sent[me];
    int depth = 0;
    for (int i = 0; i < sources.length && length > 0; i++) {
      int source = sources[i];
      stack[depth++] =
          source == me
              ? OWN
              : segment.cell(source, readRound) + pieceOffset(source) + PAYLOAD - start;
      for (int merges = role.merges[i]; merges > 0; merges--) {
        long right = stack[--depth];
        long left = stack[depth - 1];
        long partial = scratch + (depth - 1) * ((length + LINE - 1) & -LINE);
        boolean last = depth == 1 && i == sources.length - 1;
        combiner.combine(
            operation,
            left == OWN ? own : memory,
            left == OWN ? readAt : left,
            right == OWN ? own : memory,
            right == OWN ? readAt : right,
            last ? result : memory,
            last ? readAt : partial,
            length);
        stack[depth - 1] = partial;
      }
    }
  }

  /** A source lists its readers from the member after itself. */
  private long pieceOffset(int source) {
    int index = me - source - 1;
    return (index + ((index >> 31) & sent.length)) * stride;
  }

  private long lengthAt(long at, long blockBytes) {
    return Math.max(Math.min(blockBytes - at, bytesPerRound), 0);
  }

  private long signature() {
    return (long) digest << ValueOrder.BITS | orderCode;
  }
}

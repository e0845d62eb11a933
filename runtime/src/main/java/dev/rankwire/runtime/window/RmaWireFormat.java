package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import java.util.List;

/**
 * The messages of active-message RMA. Numbers are in native order.
 *
 * <pre>
 * request:  type (8 bytes) | command | command ...
 * command:  byte order (2) | kind (2) | runs (4) | bytes (4) | operator (2) | operand (2)
 *           | low (8) | high (8) | expected (8) | run | run ... | the bytes, if it sends any, padded to 8
 * run:      start (8) | length (8) | stride (8) | count (8)
 * reply:    for each command, a status (8) | the bytes, if it fetches any, padded to 8
 *
 * request for a long put or get:  type (8) | low (8) | bytes (8) | the tag of its messages (8)
 * </pre>
 *
 * Any other long access is cut into many commands. Each has the bounds of the whole, so that the
 * target takes all of them or none. A request for a lock has no commands, and is answered by an
 * empty grant, or by one byte if the lock may never come free.
 */
@SuppressWarnings("EnumOrdinal") // All ranks of a job run one version.
final class RmaWireFormat {
  /** The longest request or reply: what every transport sends without a rendezvous. */
  static final int CAPACITY = 16 * 1024;

  // Request types.
  static final long ACCESS = 0;
  static final long ACCESS_AND_UNLOCK = 1;
  static final long LOCK_SHARED = 2;
  static final long LOCK_EXCLUSIVE = 3;
  static final long LONG_PUT = 4;
  static final long LONG_GET = 5;

  static final long DONE = 0;
  static final long OUT_OF_RANGE = 1;
  static final long WRONG_BYTE_ORDER = 2;
  static final long DEVICE_FAILED = 3;

  static final int REQUEST_TYPE_BYTES = 8;
  static final int HEADER_BYTES = 40;
  static final int STATUS_BYTES = 8;
  static final int LONG_ACCESS_WORDS = 4;

  private static final int RUNS = 4;
  private static final int BYTES = 8;
  private static final int COMBINATION = 12;
  private static final int LOW = 16;
  private static final int HIGH = 24;
  private static final int EXPECTED = 32;

  private static final List<RmaOperation.Kind> KINDS = List.of(RmaOperation.Kind.values());
  private static final List<Operator> OPERATORS = List.of(Operator.values());
  private static final List<Operand> OPERANDS = List.of(Operand.values());

  private RmaWireFormat() {}

  static int padded(long bytes) {
    return (int) (bytes + Long.BYTES - 1) & -Long.BYTES;
  }

  static void writeHeader(long header, RmaOperation operation, int runs, int bytes) {
    NativeMemory.putInt(header, operation.order.code() << Short.SIZE | operation.kind.ordinal());
    NativeMemory.putInt(header + RUNS, runs);
    NativeMemory.putInt(header + BYTES, bytes);
    NativeMemory.putInt(
        header + COMBINATION,
        operation.operator.ordinal() << Short.SIZE | operation.operand.ordinal());
    NativeMemory.putLong(header + LOW, operation.low);
    NativeMemory.putLong(header + HIGH, operation.high);
    NativeMemory.putLong(header + EXPECTED, operation.expected);
  }

  /** Returns the number of runs. */
  static int readHeader(long header, RmaOperation operation) {
    int combination = NativeMemory.getInt(header + COMBINATION);
    int orderAndKind = NativeMemory.getInt(header);
    operation.describe(KINDS.get((short) orderAndKind), NativeMemory.getInt(header + BYTES));
    operation.order = ValueOrder.of(orderAndKind >>> Short.SIZE);
    operation.combineBy(
        OPERATORS.get(combination >>> Short.SIZE), OPERANDS.get((short) combination));
    operation.low = NativeMemory.getLong(header + LOW);
    operation.high = NativeMemory.getLong(header + HIGH);
    operation.expected = NativeMemory.getLong(header + EXPECTED);
    return NativeMemory.getInt(header + RUNS);
  }

  static void writeLongAccess(long[] words, boolean put, long low, long bytes, int tag) {
    words[0] = put ? LONG_PUT : LONG_GET;
    words[1] = low;
    words[2] = bytes;
    words[3] = tag;
  }

  static long lowOfLongAccess(long request) {
    return NativeMemory.getLong(request + Long.BYTES);
  }

  static long bytesOfLongAccess(long request) {
    return NativeMemory.getLong(request + 2 * Long.BYTES);
  }

  static int tagOfLongAccess(long request) {
    return (int) NativeMemory.getLong(request + 3 * Long.BYTES);
  }
}
